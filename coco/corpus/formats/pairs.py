"""Corpora that come as language pairs: both sides on a line, or a pair of files for each of several pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from coco.corpus.formats.files import File
from coco.corpus.formats.inline import unescaped
from coco.corpus.formats.source import Found, Source, Text, not_read
from coco.corpus.languages import is_language
from coco.plumbing.errors import CocoError

_CODE = r"[a-z]{2,3}(?:_[A-Za-z]{2,4})?"
_NAMED = re.compile(rf"(?:^|[._-])(?:({_CODE})-({_CODE})|([a-z]{{2,3}})[_2]([a-z]{{2,3}}))(?=\.|$)")
_MOSES = re.compile(rf"(.*?)\.?({_CODE})-({_CODE})\.(\2|\3)")


class Pair(NamedTuple):
    """Two line-aligned files."""

    collection: str  # pairs of one collection share sentences
    origin: str
    sides: dict[str, Callable[[], Iterator[str]]]  # the lines, by language


def languages_in(file: File) -> tuple[str, str] | None:
    """The two languages in a name such as `news.de-en.tsv`."""
    for found in _NAMED.finditer(file.stem + file.suffix):
        first, second = filter(None, found.groups())
        if first != second and is_language(first) and is_language(second):
            return first, second
    return None


def read_pairs(file: File, encoding: str) -> tuple[list[str], list[str], list[int]]:
    """Both sides of each line, and the numbers of the lines that have no two sides.

    The sides are parted by `|||`, as for fast_align, or else by a tab or a space, as in MUSE's dictionaries.
    """
    left, right, broken = [], [], []
    bars = "|||" in file.head(encoding)
    for number, line in enumerate(file.lines(encoding), 1):
        sides = line.split("|||") if bars else line.strip().split("\t" if "\t" in line.strip() else None)
        if line.lstrip().startswith("```"):
            continue
        if len(sides) == 2:
            left.append(unescaped(sides[0].strip()))
            right.append(unescaped(sides[1].strip()))
        elif line.strip():
            broken.append(number)
    return left, right, broken


def pair_sources(file: File, encoding: str, prefix: str) -> Found:
    *sides, broken = read_pairs(file, encoding)
    ids = [f"{prefix}{row}" for row in range(1, len(sides[0]) + 1)]
    names = languages_in(file) or ("source", "target")
    sources = [
        Source(name, str(file), partial(Text, side, ids)) for name, side in zip(names, sides, strict=True)
    ]
    return sources, not_read(f"Not two sides in {file}", [f"line {number}" for number in broken])


def find_pairs(files: Sequence[File], encoding: str) -> list[Pair]:
    """The pairs that files such as `Europarl.de-en.de` make up; none unless all the files are in one."""
    sides: dict[tuple[str, str], dict[str, Callable[[], Iterator[str]]]] = defaultdict(dict)
    for file in files:
        if not (found := _MOSES.fullmatch(file.name.removesuffix(".txt"))):
            return []
        origin = str(file.path.with_name(found[0].rpartition(".")[0]))
        sides[found[1], origin][found[4]] = partial(file.lines, encoding)
    pairs = [Pair(*key, own) for key, own in sides.items()]
    return pairs if all(len(pair.sides) == 2 for pair in pairs) else []


def joined_sources(pairs: Sequence[Pair], pivot: str | None = None) -> list[Source]:
    """An edition a language. Pairs are joined on their text in `pivot`, by default the commonest language."""
    counts = Counter(language for pair in pairs for language in pair.sides)
    pivot = pivot or max(counts, key=lambda language: (counts[language], language == "en"))
    apart = len({pair.collection for pair in pairs}) > 1

    def read(language: str) -> Text:
        sentences: dict[str, str] = {}
        for pair in (pair for pair in pairs if language in pair.sides):
            ids = _ids(pair, pivot, pair.collection * apart)
            try:
                sentences.update(zip(ids, map(unescaped, pair.sides[language]()), strict=True))
            except CocoError:
                raise
            except ValueError as error:
                raise CocoError(f"The two files of {pair.origin} are not equally long.") from error
        return Text(sentences.values(), list(sentences))

    origins = {language: pair.origin for pair in pairs for language in pair.sides}
    return [Source(name, origins[name], partial(read, name)) for name in dict.fromkeys([pivot, *counts])]


def _ids(pair: Pair, pivot: str, collection: str) -> Iterator[str]:
    """Line numbers differ from pair to pair, so a sentence is known by its text and which repeat it is."""
    seen: Counter[str] = Counter()
    unlinked = "-".join(sorted(pair.sides)) + ".txt.zip"
    for line in (pair.sides.get(pivot) or next(iter(pair.sides.values())))():
        text = line.strip() if pivot in pair.sides and any(map(str.isalpha, line)) else unlinked
        key = blake2b((collection + text).encode(), digest_size=8).hexdigest()
        seen[key] += 1
        yield f"{key}.{seen[key]}"
