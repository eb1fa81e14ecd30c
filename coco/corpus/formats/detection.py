"""Which files of a folder are editions, in which format, and under which names."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePath

from coco.corpus.formats import catalogs, columns, markup, memories, pairs, plain, records, scripture, usfm
from coco.corpus.formats.files import COMPANION, File
from coco.corpus.formats.source import Found, Source, Text, listing, not_read
from coco.corpus.formats.tables import TABLE_SUFFIXES, is_heading
from coco.corpus.languages import is_language
from coco.plumbing.errors import CocoError

_SUFFIXES = {
    "tmx": "tmx",
    "xliff": "xlf xliff sdlxliff mqxliff mxliff",
    "po": "po mo gmo",
    "usfm": "sfm usfm",
    "usx": "usx",
    "records": "jsonl ndjson parquet",
    "other": "tar tgz 7z rar zip zst pdf doc docx odt rtf epub pptx npy npz pkl arrow feather bin "
    "sqlite xlsb srt vtt ass conll conllu "
    "properties strings resx tbx sdltm usj sgm sgml tex bib asc dic align",
}
_BY_SUFFIX = {f".{suffix}": kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_ROOT = {"tmx": "tmx", "xliff": "xliff", "usx": "usx", "cesDoc": "ces"}
_TEXT_SUFFIX = re.compile(r"(?i)\.(?:txt|text|xml|tsv|tab)$")
_PLAIN_SUFFIX = re.compile(
    r"|\.(?:txt|text|src|tgt|trg|source|target|ref|tok|detok|lc|true|clean|raw"
    r"|train|dev|devtest|test|valid|v?\d+)"
)
# How subtitles, JSON, XML, HTML, RTF, PDF and CoNLL-U start, whatever the file is called.
_NOT_LINES = re.compile(
    r'\s*+(?:WEBVTT|\d+\s+\d\d:\d\d:\d\d[,.]\d+ -->|\[?\s*+\{\s*"[^"\n]*"\s*:|<\?xml|<(?i:!doctype|html)'
    r"|\{\\rtf|%PDF-|# (?:sent_id|newdoc|global\.columns) )"
)
_FLAT = (
    "lines",
    "keyed",
    "ces",
    "table",
    "pairs",
    "records",
)  # the kinds that subfolders are not searched for

Kinds = dict[str, list[File]]


def find_sources(root: Path, files: list[File], encoding: str, wanted: list[str] | None) -> Found:
    """The editions in `files`, which are at or under `root`, and notes on whatever was passed over."""
    alone = [file.path for file in files] == [root]
    projects = scripture.find_projects(
        _beside(root, "Settings.xml", "custom.vrs") if alone else files, encoding
    )
    kinds = _sort_files(files, projects, alone, encoding)
    unread = sorted(os.path.relpath(file.path, root.parent if alone else root) for file in kinds.pop("other"))
    if not any(kinds.values()):
        refused = f"It cannot read {listing(unread)}. " * bool(unread)
        raise CocoError(
            f"Coco found nothing to read in {root}. {refused}It reads plain text (.txt), CSV, TSV, xlsx, "
            "xls, ods, JSON Lines, Parquet, USFM, USX, bible-corpus XML, TMX, XLIFF, PO and MO, also zipped."
        )
    found: list[Found] = [(_single_sources(kinds, files, encoding), [])]
    books = {file: kind for kind in ("usfm", "usx") for file in kinds[kind]}
    mixed = {file.path.parent for kind in ("lines", "keyed", "ces") for file in kinds[kind]}
    found.append((scripture.book_sources(root, books, projects, mixed, encoding), []))
    found += [catalogs.catalog_sources(kinds["po"], wanted), memories.xliff_sources(kinds["xliff"])]
    readers: dict[str, Callable[[File, str], Found]] = {
        "tmx": memories.tmx_sources,
        "table": lambda file, prefix: columns.table_sources(file, encoding, prefix, wanted),
        "records": lambda file, prefix: records.record_sources(file, encoding, prefix, wanted),
        "pairs": lambda file, prefix: pairs.pair_sources(file, encoding, prefix),
    }
    numbered = [(read, file) for kind, read in readers.items() for file in kinds[kind]]
    found += [
        read(file, f"{os.path.relpath(file.path, root)}:" * (len(numbered) > 1)) for read, file in numbered
    ]
    notes = not_read("Files", unread, most=100) + [note for _, own in found for note in own]
    return [source for own, _ in found for source in own], notes


def _beside(path: Path, *names: str) -> list[File]:
    return [File.at(path.parent / name) for name in names if (path.parent / name).is_file()]


def _sort_files(
    files: list[File], projects: dict[PurePath, scripture.Project], alone: bool, encoding: str
) -> Kinds:
    """The files by format. Those that are no part of the corpus are "other"."""
    kinds: Kinds = defaultdict(list, other=[])
    stems = Counter(file.path.with_name(file.stem) for file in files)
    coded = {
        file.path.with_name(file.stem): file
        for file in files
        if _ends_in_code(file) and not _names_a_format(file)
    }
    only = sum(not COMPANION.fullmatch(file.name) for file in files) <= 1
    # In eBible's repository, only `corpus` holds editions.
    ebible = {file.path.parents[1] for file in files if file.path.parts[-2:] == ("metadata", "vref.txt")}
    ebible &= {file.path.parent.parent for file in files if file.path.parent.name == "corpus"}
    for file in files:
        stem, folder = file.path.with_name(file.stem), file.path.parent
        project = next((parent for parent in file.path.parents if parent in projects), None)
        if file.name.lower() == "vref.txt" and not alone:
            continue
        if project and not alone:
            if project == folder and file.name.lower() in ("settings.xml", "custom.vrs"):
                continue
            kind = "usfm" if project == folder and projects[project].books.fullmatch(file.name) else "other"
        elif ebible and not (folder.name == "corpus" and folder.parent in ebible):
            kind = "other"
        elif _is_odd_code(file, coded.get(stem)):
            kind = "lines"
        elif COMPANION.fullmatch(file.name) and not alone:
            kind = "records" if file.suffix == ".json" and '"translation"' in file.head(encoding) else "other"
        else:
            kind = _kind(file, encoding, stems[stem] > 1, only)
        kinds[kind].append(file)
    _set_aside(kinds)
    return kinds


def _ends_in_code(file: File) -> bool:
    """Whether the extension could be a language's code. So could `txt` and `csv`, but they never are."""
    never = (".txt", ".xml", ".ids", *TABLE_SUFFIXES)
    return is_language(file.suffix[1:]) and file.suffix not in never


def _names_a_format(file: File) -> bool:
    return file.suffix in _BY_SUFFIX or bool(COMPANION.fullmatch(file.name))


def _is_odd_code(file: File, twin: File | None) -> bool:
    """Whether a file such as `train.bak` is in Bashkir: it has as many lines as its `twin`, `train.eng`."""
    if not (twin and _ends_in_code(file) and _names_a_format(file)):
        return False

    def line_count(file: File) -> int:
        with file.open() as stream:
            return max((number for number, line in enumerate(stream, 1) if line.strip()), default=0)

    return line_count(file) == line_count(twin)


def _kind(file: File, encoding: str, has_twin: bool, only: bool) -> str:
    """A file's format. `has_twin` says that another file differs from it in the extension alone.

    `only` says that no other file could be the corpus.
    """
    if not (file.size or only) and file.suffix in (".usx", ".xlf", ".xliff", ".tmx", ".csv"):
        return "other"
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix]
    if file.suffix == ".xml":
        try:
            return _BY_ROOT.get(markup.root_of(file), "other")
        except CocoError:
            if only:
                raise
            return "other"
    if file.suffix in TABLE_SUFFIXES and file.suffix not in (".tsv", ".tab"):
        return "table"
    head = file.head(encoding)
    if _NOT_LINES.match(head):
        return "records" if '"translation"' in head[:1000] else "other"
    if usfm.book_of(head):
        return "usfm"
    lines = [line.strip() for line in plain.first_lines(head)]
    if file.suffix in TABLE_SUFFIXES:
        keyed = all(line.count("\t") <= 1 and plain.looks_keyed(line + "\t") for line in lines)
        return "keyed" if keyed and lines else "table"
    if sum("|||" in line for line in lines) > len(lines) / 2:
        return "pairs"
    header = next((line.split("\t") for line in lines[:10] if "\t" in line), [])
    if sum(is_heading(cell.strip('" ')) for cell in header) > 1:
        return "table"
    if plain.looks_keyed(head):
        return "keyed"
    named = pairs.languages_in(file)
    if lines[1:] and sum("\t" in line for line in lines) > (len(lines) / 2 if named else len(lines) - 1):
        return "table"
    if (
        only
        and named
        and file.suffix[1:] not in named
        and sum(line.count(" ") == 1 for line in lines) > len(lines) / 2
    ):
        return "pairs"
    coded = _ends_in_code(file) and not _names_a_format(file)
    if not (coded or has_twin or _PLAIN_SUFFIX.fullmatch(file.suffix)):
        return "other"
    plain.refuse_bare_verses(file, lines)
    return "lines"


def _set_aside(kinds: Kinds) -> None:
    """Move to "other" the text files and tables that only accompany a corpus."""

    def move(kind: str, stray: list[File]) -> None:
        kinds["other"] += stray
        kinds[kind] = sorted(set(kinds[kind]) - set(stray), key=lambda file: file.path.parts)

    if any(kinds[kind] for kind in ("usfm", "usx", "po", "tmx", "xliff")):  # a project folder holds all sorts
        homes = {file.path.parent for file in kinds["usfm"] + kinds["usx"]}
        for kind in ("lines", "table"):
            stray = [file for file in kinds[kind] if not is_language(_edition_names([file])[0])]
            move(kind, [file for file in stray if kind == "lines" or file.path.parent in homes])
    top = min((len(file.path.parts) for kind in _FLAT for file in kinds[kind]), default=0)
    for kind in _FLAT:
        move(kind, [file for file in kinds[kind] if len(file.path.parts) > top])


def _single_sources(kinds: Kinds, files: list[File], encoding: str) -> list[Source]:
    """The editions of the files that hold one each."""
    texts, joined = kinds["lines"], []
    if len(several := pairs.find_pairs(texts, encoding)) > 1:
        texts, joined = [], pairs.joined_sources(several)
    single = texts + kinds["keyed"] + kinds["ces"]
    readers = _line_readers(texts, files, encoding)
    readers += [partial(plain.read_keyed, file, encoding) for file in kinds["keyed"]]
    readers += [partial(markup.read_ces, file) for file in kinds["ces"]]
    sizes = [file.text_size for file in texts + kinds["keyed"]] + [0] * len(kinds["ces"])
    sources = map(Source, _edition_names(single), map(str, single), readers, sizes)
    return sorted(sources, key=lambda source: source.origin) + joined


def _line_readers(texts: list[File], files: list[File], encoding: str) -> list[Callable[[], Text]]:
    """Lines are verses if eBible's `vref.txt` lies among the files, beside them, or in `../metadata`."""
    vrefs = [file for file in files if file.name.lower() == "vref.txt"]
    if texts and not vrefs:
        vrefs = _beside(Path(texts[0].path).absolute(), "vref.txt", "../metadata/vref.txt")
    if not (texts and vrefs):
        return [partial(plain.read_aligned, file, encoding) for file in texts]
    ids = plain.read_vref(vrefs[0], encoding)
    return [partial(plain.read_ebible, file, ids, encoding) for file in texts]


def _edition_names(files: list[File]) -> list[str]:
    """File names less the format's extension and the dot-separated parts that all share at the start."""
    names = [_TEXT_SUFFIX.sub("", file.name) for file in files]
    folders = [file.path.parent.name.removesuffix(".zip") for file in files]
    if len(set(names)) < len(set(folders)) == len(files):  # eng/text.txt, deu/text.txt
        return folders
    parts = [name.split(".") for name in names]
    if len(parts) == 1 and not is_language(parts[0][-1]):
        return names
    leading = zip(*(name[:-1] for name in parts), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, leading)))
    parts = [name[shared:] for name in parts]
    # NTREX has newstest2019-src.eng, newstest2019-ref.spa and newstest2019-ref-2.spa.
    lasts = Counter(name[-1] for name in parts)
    return [
        ".".join(name)
        if is_language(name[0]) or not is_language(name[-1]) or (lasts[name[-1]] > 1 and "-" not in name[0])
        else "-".join([name[-1], *name[:-1] * (lasts[name[-1]] > 1)])
        for name in parts
    ]
