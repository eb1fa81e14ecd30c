"""The Bible collections on GitHub, each pinned to a commit: bible-corpus and eBible."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

from coco.corpus.assembly import choose
from coco.corpus.datasets.download import GITHUB, NotOnServer, cache_folder, download
from coco.corpus.formats.files import File
from coco.corpus.formats.markup import read_ces
from coco.corpus.formats.plain import read_ebible, read_vref
from coco.corpus.formats.source import Source, listing
from coco.corpus.formats.tables import read_cells
from coco.corpus.languages import editions_in, language_of
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track

ADDRESSES = {
    "bible-corpus": f"{GITHUB}/christos-c/bible-corpus/44e5fca1bfb369a5da2ee23ebc6f421c88489c5c",
    "ebible": f"{GITHUB}/BibleNLP/ebible/2bde52b4c2cfd7056cf4ed07c48969647df79744",
}
VREF_SHA256 = "a7575f550dd2260cf707f98c909a551f5b1ef9c0b52e1e3ccce96df1f2dba845"


def bible_corpus(languages: list[str], editions: Sequence[str] | None) -> tuple[list[Source], str]:
    """`Dinka-NT.xml` is the edition `dik-dinka-nt`. The `-tok` files repeat others, so they are left out."""
    files = {}
    for row in _index("bible-corpus", "metadata.csv", "Filename", "ISO_639-3"):
        stem = row["Filename"].removesuffix(".xml").replace("'", "").lower()
        if not stem.endswith("-tok"):
            files[f"{language_of(row['ISO_639-3'])}-{stem}"] = f"bibles/{row['Filename']}"
    names = choose(_in_languages("bible-corpus", list(files), languages) or sorted(files), editions)
    fetched = {name: _fetch("bible-corpus", files[name]) for name in track(names, "Fetching editions")}
    return [Source(name, str(file), partial(read_ces, file)) for name, file in fetched.items()], ""


def ebible(languages: list[str], editions: Sequence[str] | None) -> tuple[list[Source], str]:
    if not (languages or editions):
        raise CocoError("Name the languages or editions to take from eBible, as in ebible:eng-engwebp,amn.")
    terms = {row["ID"].replace("-", "_"): row for row in _index("ebible", "metadata/licences.tsv", "ID")}
    rows = _index("ebible", "metadata/translations.csv", "languageCode", "translationId")
    known = [f"{row['languageCode']}-{row['translationId'].replace('-', '_')}" for row in rows]
    known = [name for name in known if name.partition("-")[2] in terms]
    wanted = languages or list(editions or ())
    names = choose(_in_languages("ebible", known, wanted), editions if languages else None)
    ids = read_vref(_fetch("ebible", "metadata/vref.txt", VREF_SHA256), "utf-8")
    sources, credits = [], []
    for name in track(names, "Fetching editions"):
        try:
            file = _fetch("ebible", f"corpus/{name}.txt")
        except NotOnServer:  # the index also lists translations that may not be passed on
            credits.append(f"{name}: listed, but not in the collection.")
            continue
        row = terms[name.partition("-")[2]]
        fields = ["Licence Type", "Licence Version", "Copyright Years", "Copyright Holder", "Translation by"]
        credits.append(f"{name}: {', '.join(dict.fromkeys(filter(None, map(row.get, fields))))}")
        sources.append(Source(name, str(file), partial(read_ebible, file, ids, "utf-8")))
    if not sources:
        raise CocoError(f"eBible lists {listing(names)}, but does not hold the text.")
    return sources, "".join(f"\n  {credit}" for credit in credits)


def _fetch(dataset: str, path: str, sha256: str | None = None) -> File:
    target = cache_folder(dataset) / path.rpartition("/")[2]
    return File.at(download(f"{ADDRESSES[dataset]}/{quote(path)}", target, sha256))


def _index(dataset: str, path: str, *needed: str) -> list[dict[str, str]]:
    file = _fetch(dataset, path)
    cells = read_cells(file, "utf-8")
    if not set(needed) <= set(cells.names):
        raise CocoError(f"{file} is damaged. Delete it, and it will be fetched again.")
    return [dict(zip(cells.names, row, strict=True)) for row in zip(*cells.columns, strict=True)]


def _in_languages(dataset: str, known: list[str], wanted: list[str]) -> list[str]:
    """The editions that are named in `wanted`, and every edition of the languages that are."""
    names = []
    for code in wanted:
        found = [name for name in known if name.casefold() == code.casefold()]
        if not found and "-" not in code:
            found = editions_in(code, known)
        if not found:
            near = [name for name in known if name[:3] == language_of(code)]
            near = near or sorted({name[:3] for name in known})
            raise CocoError(f"{dataset} has no {code!r}. It has: {listing(near, 120)}.")
        names += found
    return names
