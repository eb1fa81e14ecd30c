"""OPUS collections. They come as language pairs, which are joined on the text of the first language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from hashlib import blake2b
from pathlib import Path

from coco.corpus.assembly import choose
from coco.corpus.datasets.download import NotOnServer, cache_folder, download
from coco.corpus.formats.files import list_files
from coco.corpus.formats.source import Source, Text
from coco.corpus.languages import short_code
from coco.plumbing.errors import CocoError

ADDRESS = "https://object.pouta.csc.fi"


def _fetch(
    collection: str, release: str, languages: list[str], editions: Sequence[str] | None
) -> tuple[list[Source], str]:
    codes = list(dict.fromkeys(map(short_code, languages or editions or ())))
    codes = choose(codes, editions) if languages else codes
    if len(codes) < 2 or not all(re.fullmatch(r"[A-Za-z_-]{2,8}", code) for code in codes):
        raise CocoError(f"Name two or more languages by their codes, as in {collection.lower()}:en,de,fr.")
    pivot, *others = codes
    archives = {}
    for other in others:
        name = "-".join(sorted([pivot, other])) + ".txt.zip"
        try:
            url = f"{ADDRESS}/OPUS-{collection}/{release}/moses/{name}"
            archives[other] = download(url, cache_folder(collection.lower()) / name)
        except NotOnServer as error:
            raise CocoError(f"{collection} has no pair of the languages {pivot} and {other}.") from error
    sources = [Source(pivot, collection, partial(_read_pivot, list(archives.values()), pivot))]
    return sources + [
        Source(code, str(path), partial(_read, path, pivot, code)) for code, path in archives.items()
    ], ""


europarl = partial(_fetch, "Europarl", "v8")
ted2020 = partial(_fetch, "TED2020", "v1")


def _lines(archive: Path, language: str) -> Iterator[str]:
    with ExitStack() as stack:
        members = [file for file in list_files(archive, stack) if file.suffix == f".{language.lower()}"]
        if len(members) != 1:
            raise CocoError(f"{archive} lacks its {language} text. Delete it, and it will be fetched again.")
        yield from members[0].lines("utf-8")


def _ids(archive: Path, pivot: str) -> Iterator[str]:
    """Line numbers differ from pair to pair, so a sentence is known by its text and which repeat it is."""
    seen: Counter[str] = Counter()
    for line in _lines(archive, pivot):
        text = line.strip() if any(map(str.isalpha, line)) else archive.name  # no words, no link
        key = blake2b(text.encode(), digest_size=8).hexdigest()
        seen[key] += 1
        yield f"{key}.{seen[key]}"


def _read(archive: Path, pivot: str, language: str) -> Text:
    ids = list(_ids(archive, pivot))

    def sentences() -> Iterator[str]:
        try:
            yield from (line for line, _ in zip(_lines(archive, language), ids, strict=True))
        except CocoError:
            raise
        except ValueError as error:
            raise CocoError(f"The two files in {archive} are not equally long.") from error

    return Text(sentences(), ids)


def _read_pivot(archives: list[Path], pivot: str) -> Text:
    sentences: dict[str, str] = {}
    for archive in archives:
        sentences.update(zip(_ids(archive, pivot), _lines(archive, pivot), strict=True))
    return Text(sentences.values(), list(sentences))
