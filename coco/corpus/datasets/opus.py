"""OPUS collections. They come as language pairs, which are joined on the text of the first language."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from coco.corpus.assembly import choose
from coco.corpus.datasets.download import NotOnServer, cache_folder, download
from coco.corpus.formats.files import list_files
from coco.corpus.formats.pairs import Pair, joined_sources
from coco.corpus.formats.source import Source
from coco.corpus.languages import short_code
from coco.plumbing.errors import CocoError

ADDRESS = "https://object.pouta.csc.fi"
# The regions that OPUS tells apart, and the codes under which it has most of a language's text.
_CODES = {code: code for code in ("pt_br", "fr_ca", "zh_cn", "zh_tw")}
_CODES |= {"zh": "zh_cn", "zh_hant": "zh_tw", "zh_hk": "zh_tw", "no": "nb"}


def _opus_code(name: str) -> str:
    language, *variety = re.split("[-_]", name.lower())
    code = short_code(language)
    return _CODES.get("_".join([code, *variety[:1]])) or _CODES.get(code, code)


def _fetch(
    collection: str, release: str, languages: list[str], editions: Sequence[str] | None
) -> tuple[list[Source], str]:
    chosen = list(map(_opus_code, editions)) if editions else None
    codes = choose(list(map(_opus_code, languages)) or chosen or (), chosen)
    if len(codes) < 2 or not all(re.fullmatch(r"[a-z_]{2,8}", code) for code in codes):
        raise CocoError(f"Name two or more languages by their codes, as in {collection.lower()}:en,de,fr.")
    pivot, *others = codes
    pairs = []
    for other in others:
        name = "-".join(sorted([pivot, other])) + ".txt.zip"
        try:
            url = f"{ADDRESS}/OPUS-{collection}/{release}/moses/{name}"
            archive = download(url, cache_folder(collection.lower()) / name)
        except NotOnServer as error:
            raise CocoError(f"{collection} has no pair of the languages {pivot} and {other}.") from error
        pairs.append(
            Pair(collection, str(archive), {code: partial(_lines, archive, code) for code in (pivot, other)})
        )
    return joined_sources(pairs, pivot), ""


europarl = partial(_fetch, "Europarl", "v8")
ted2020 = partial(_fetch, "TED2020", "v1")


def _lines(archive: Path, language: str) -> Iterator[str]:
    with ExitStack() as stack:
        members = [file for file in list_files(archive, stack) if file.suffix == f".{language}"]
        if len(members) != 1:
            raise CocoError(f"{archive} lacks its {language} text. Delete it, and it will be fetched again.")
        yield from members[0].lines("utf-8")
