"""Which files of a folder are editions, in which format, and under which names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePath

from coco.corpus.corpus import Note
from coco.corpus.formats import catalogs, columns, markup, plain, usfm
from coco.corpus.formats.files import File
from coco.corpus.formats.source import Source, Text, listing
from coco.corpus.formats.tables import TABLE_SUFFIXES
from coco.corpus.languages import is_language
from coco.plumbing.errors import CocoError

_BY_SUFFIX = {".tmx": "tmx", ".po": "po", ".mo": "po", ".gmo": "po", ".sfm": "usfm", ".usfm": "usfm"}
_BY_ROOT = {"tmx": "tmx", "cesDoc": "ces"}
# What comes with a corpus and is not text of it.
_COMPANION = re.compile(
    r"(?i)(?:read.?me|licen[cs]es?|copying|copyright|citation|changelog|metadata|linguas|makefile)\b.*|info"
    r"|(?:.*[-_.])?(?:metadata\.\w+|vref\.txt)|.*~"
    r"|.*\.(?:md|rst|ids|scores|json|ya?ml|toml|ini|db|log|bak|py|ipynb|pot|in|vrs|ldml|sty|css|html?|png|jpe?g)"
)
_UNREADABLE = re.compile(
    r"(?i).*\.(?:tar|tgz|7z|rar|zip|zst|pdf|docx?|odt|rtf|npy|parquet|jsonl|xliff|xlf|usx)"
)
_TEXT_SUFFIX = re.compile(r"(?i)\.(?:txt|text|xml|tsv|tab)$")


def find_sources(
    root: Path, files: list[File], encoding: str, wanted: list[str] | None
) -> tuple[list[Source], list[Note]]:
    """The editions in `files`, which are at or under `root`, and a note on any file that was passed over."""
    alone = [file.path for file in files] == [root]
    kinds: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if alone or not _COMPANION.fullmatch(file.name):
            kinds[_kind(file, encoding)].append(file)
    unread = kinds.pop("other", []) + _set_aside(kinds)
    if not any(kinds.values()):
        raise CocoError(
            f"Found nothing to read in {root}. Coco reads line-aligned text, Parallel Bible Corpus, eBible, "
            "bible-corpus XML, USFM, TMX, PO, MO, CSV, TSV and xlsx files, also in a zip."
        )
    notes = [Note("", "not read", listing([file.path.name for file in unread]))] if unread else []

    single = kinds["lines"] + kinds["keyed"] + kinds["ces"]
    readers = _line_readers(kinds["lines"], files, encoding)
    readers += [partial(plain.read_keyed, file, encoding) for file in kinds["keyed"]]
    readers += [partial(markup.read_ces, file) for file in kinds["ces"]]
    sizes = [file.text_size for file in kinds["lines"] + kinds["keyed"]] + [0] * len(kinds["ces"])
    sources = list(map(Source, _edition_names(single), map(str, single), readers, sizes))
    sources.sort(key=lambda source: source.origin)
    sources += _usfm_sources(kinds["usfm"], single, alone, encoding)
    sources += catalogs.catalog_sources(kinds["po"], encoding, wanted)
    for file in kinds["tmx"] + kinds["table"]:
        prefix = f"{os.path.relpath(file.path, root)}:" if len(kinds["tmx"] + kinds["table"]) > 1 else ""
        if file in kinds["tmx"]:
            sources += markup.tmx_sources(file, prefix)
        else:
            found, noted = columns.table_sources(file, encoding, prefix)
            sources, notes = sources + found, notes + noted
    return sources, notes


def _kind(file: File, encoding: str) -> str:
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix]
    if file.suffix == ".xml":
        return _BY_ROOT.get(markup.root_of(file), "other")
    if _UNREADABLE.fullmatch(file.name):
        return "other"
    if file.suffix in TABLE_SUFFIXES and file.suffix not in (".tsv", ".tab"):
        return "table"
    head = file.head(encoding)
    if usfm.book_of(head):
        return "usfm"
    lines = [line.strip() for line in plain.first_lines(head)]
    if file.suffix in TABLE_SUFFIXES:
        keyed = all(line.count("\t") <= 1 and plain.looks_keyed(line + "\t") for line in lines)
        return "keyed" if keyed and lines else "table"
    header = next((line.split("\t") for line in lines[:10] if "\t" in line), [])
    if sum(is_language(cell.strip('" ')) for cell in header) > 1:
        return "table"
    if plain.looks_keyed(head):
        return "keyed"
    return "table" if lines[1:] and all("\t" in line for line in lines) else "lines"


def _set_aside(kinds: dict[str, list[File]]) -> list[File]:
    """Take out the text files and tables that only accompany a corpus, and return them."""
    aside = []
    if kinds["usfm"] or kinds["po"] or kinds["tmx"]:  # a project folder holds all sorts
        homes = {file.path.parent for file in kinds["usfm"]}
        for kind in ("lines", "table"):
            stray = [file for file in kinds[kind] if not is_language(_edition_names([file])[0])]
            stray = [file for file in stray if kind == "lines" or file.path.parent in homes]
            aside += stray
            kinds[kind] = [file for file in kinds[kind] if file not in stray]
    flat = ("lines", "keyed", "ces", "table")
    top = min((len(file.path.parts) for kind in flat for file in kinds[kind]), default=0)
    for kind in flat:  # only books, catalogues and memories are gathered from subfolders
        aside += [file for file in kinds[kind] if len(file.path.parts) > top]
        kinds[kind] = [file for file in kinds[kind] if len(file.path.parts) == top]
    return aside


def _line_readers(texts: list[File], files: list[File], encoding: str) -> list[Callable[[], Text]]:
    """Lines are verses if eBible's `vref.txt` lies among the files, beside them, or in `../metadata`."""
    vrefs = [file for file in files if file.name.lower() == "vref.txt"]
    if texts and not vrefs:
        folder = Path(texts[0].path).absolute().parent
        near = [folder / "vref.txt", folder.parent / "metadata" / "vref.txt"]
        vrefs = [File.at(path) for path in near if path.is_file()]
    if not (texts and vrefs):
        return [partial(plain.read_aligned, file, encoding) for file in texts]
    ids = plain.read_vref(vrefs[0], encoding)
    return [partial(plain.read_ebible, file, ids, encoding) for file in texts]


def _edition_names(files: list[File]) -> list[str]:
    """File names less the format's extension and the dot-separated parts that all share at the start."""
    names = [_TEXT_SUFFIX.sub("", file.name) for file in files]
    folders = [file.path.parent.name for file in files]
    if len(set(names)) < len(set(folders)) == len(files):  # eng/text.txt, deu/text.txt
        return folders
    parts = [name.split(".") for name in names]
    if len(parts) == 1 and not is_language(parts[0][-1]):
        return names
    leading = zip(*(name[:-1] for name in parts), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, leading)))
    return [".".join(name[shared:]) for name in parts]


def _usfm_sources(files: list[File], others: list[File], alone: bool, encoding: str) -> list[Source]:
    """A folder of different books is one edition. Where it holds more, the files' names tell them apart."""
    folders: dict[PurePath, list[tuple[File, str]]] = defaultdict(list)
    for file in files:
        folders[file.path.parent].append((file, usfm.book_of(file.head(encoding)) or ""))
    sources = []
    for folder, books in folders.items():
        names = [re.sub(rf"(?i)^[\dA-C]{{0,3}}[-_ ]?{book}[-_ ]?", "", file.stem) for file, book in books]
        distinct = len({book for _, book in books}) == len(books)
        if alone:
            names = [books[0][0].stem]
        elif distinct and all(other.path.parent != folder for other in others):
            names = [""] * len(books)
        for name, (file, _) in zip(names, books, strict=True):
            name = name or Path(os.path.abspath(folder)).name.removesuffix(".zip")
            sources.append(Source(name, str(file), partial(usfm.read_usfm, file, encoding)))
    return sources
