"""Paratext's six ways of numbering verses, and how each is turned into the English one, which IDs use.

A `.vrs` file gives the length of each chapter (`MAL 3:18 4:6`) and the verses that the Original scheme, that
of the Hebrew Bible, numbers otherwise (`MAL 4:1-6 = MAL 3:19-24`). Verse 0 is a psalm's heading.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from coco.corpus.verses import BOOK_NUMBERS, is_verse, range_id, verse_id
from coco.plumbing.paths import bundled

NAMES = {  # in Paratext's order, from 1
    "org": "Original",
    "lxx": "Septuagint",
    "vul": "Vulgate",
    "eng": "English",
    "rsc": "Russian Protestant",
    "rso": "Russian Orthodox",
}
_VERSES = r"(\w{3}) +(\d{1,3}):(\d{1,3})[a-z]?(?:-(\d{1,3}))?"
_MAPPING = re.compile(rf"&?{_VERSES} *= *{_VERSES}")
_PSALMS, _MATTHEW = "19", "40"


class Scheme(NamedTuple):
    name: str
    lengths: dict[str, int]  # by the first five digits of an ID: book and chapter
    originals: dict[str, list[str]]  # the Original's verses for each verse that it numbers otherwise


@cache
def scheme(key: str) -> Scheme:
    """One of `NAMES`."""
    base = Scheme(NAMES[key], {} if key == "eng" else scheme("eng").lengths, {})
    return amended(base, (bundled("data") / "versification" / f"{key}.vrs").read_text().splitlines())


def amended(base: Scheme, lines: Iterable[str]) -> Scheme:
    """`base` with the lines of a `.vrs` file, such as a project's `custom.vrs`."""
    lengths, originals = dict(base.lengths), defaultdict(list)
    for line in lines:
        line = line.strip().removeprefix("#!").partition("#")[0].strip().upper()
        if mapping := _MAPPING.match(line):
            own, theirs = _expand(*mapping.groups()[:4]), _expand(*mapping.groups()[4:])
            for step in range(max(len(own), len(theirs)) if own and theirs else 0):
                originals[own[min(step, len(own) - 1)]].append(theirs[min(step, len(theirs) - 1)])
        elif book := BOOK_NUMBERS.get(line[:3]):
            chapters = re.findall(r"(\d{1,3}):(\d{1,3})", line)
            lengths |= {f"{book:02}{int(chapter):03}": int(length) for chapter, length in chapters}
    return Scheme(base.name, lengths, base.originals | originals)


def _expand(book: str, chapter: str, first: str, last: str | None) -> list[str]:
    verses = range(int(first), int(last or first) + 1) if book in BOOK_NUMBERS else ()
    return [verse_id(BOOK_NUMBERS[book], int(chapter), verse) for verse in verses]


def likeliest_schemes(ids: Iterable[str]) -> dict[str, Scheme]:
    """The scheme of each book (an ID's first two digits) whose chapter lengths show that it is not English.

    Bibles mix schemes, so each book is judged by itself. One that shows little follows the Old Testament.
    """
    ends = {verse[:5]: verse for verse in sorted(key[-8:] for key in ids)}
    lasts = {chapter: int(verse[5:]) for chapter, verse in ends.items() if is_verse(verse)}
    if not lasts or all(last <= scheme("eng").lengths.get(chapter, 0) for chapter, last in lasts.items()):
        return {}
    # A chapter may be short because it is unfinished. One that is too long tells more.
    long: dict[str, Counter[str]] = {key: Counter() for key in NAMES}
    misfit: dict[str, Counter[str]] = {key: Counter() for key in NAMES}
    for key in NAMES:
        for chapter, last in lasts.items():
            length = scheme(key).lengths.get(chapter, 0)
            long[key][chapter[:2]] += last > length
            misfit[key][chapter[:2]] += 3 * (last > length) + (last < length)

    def best(books: Sequence[str], usual: str) -> str:
        too_long = {key: sum(long[key][book] for book in books) for key in NAMES}
        likely = ["eng", usual, *(key for key in NAMES if too_long[key] < too_long["eng"] / 2)]
        costs = {key: sum(misfit[key][book] for book in books) + 1.5 * (key != usual) for key in likely}
        return min(costs, key=lambda key: (costs[key], misfit[key].total()))

    books = sorted({chapter[:2] for chapter in lasts})
    usual = best([book for book in books if book < _MATTHEW], "eng")
    found = {book: best([book], usual) for book in books}
    schemes = {book: scheme(key) for book, key in found.items() if key != "eng"}
    return schemes | {_PSALMS: _fit_headings(schemes[_PSALMS], lasts)} if _PSALMS in schemes else schemes


def _fit_headings(numbering: Scheme, lasts: dict[str, int]) -> Scheme:
    """Some Psalters number psalms in the Greek way, but as in English do not count headings as verses."""
    psalms = [chapter for chapter in lasts if chapter[:2] == _PSALMS and chapter in numbering.lengths]
    headings = {at: sum(not english_id(f"{at}00{verse}", numbering) for verse in (1, 2)) for at in psalms}
    uncounted = [lasts[at] + count == numbering.lengths[at] for at, count in headings.items() if count]
    if sum(uncounted) <= len(uncounted) / 2:
        return numbering
    moved = {
        f"{at}{verse:03}": f"{at}{verse + headings[at]:03}"
        for at in psalms
        for verse in range(1, lasts[at] + 1)
    }
    originals = {verse: numbering.originals.get(counted, [counted]) for verse, counted in moved.items()}
    return numbering._replace(originals=originals)


def english_id(key: str, numbering: Scheme) -> str:
    """The English ID of a verse or range in `numbering`; "" for a psalm's heading."""
    if numbering.name == NAMES["eng"] and all(
        numbering.originals.get(end) == scheme("eng").originals.get(end) for end in (key[:8], key[-8:])
    ):
        return key
    originals = [verse for end in {key[:8], key[-8:]} for verse in numbering.originals.get(end, [end])]
    verses = sorted(english for verse in originals for english in _english().get(verse, [verse]))
    if not (proper := [verse for verse in verses if verse[5:] != "000"]):
        return ""
    first = proper[0] if len(key) == 8 or verses[0] == proper[0] else f"{verses[0][:5]}001"
    return range_id(first, proper[-1]) if first[:2] == proper[-1][:2] else first


@cache
def _english() -> dict[str, list[str]]:
    """The English verses for each of the Original's that English numbers otherwise."""
    inverse = defaultdict(list)
    for verse, originals in scheme("eng").originals.items():
        for original in originals:
            inverse[original].append(verse)
    return inverse
