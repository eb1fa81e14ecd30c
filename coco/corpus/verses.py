"""The verse ID that all Bible formats share: book (2 digits), chapter (3) and verse (3).

Verses that are translated as one have the first and the last ID with a hyphen between: `41001003-41001004`.
"""

import re
from functools import lru_cache

# USFM's book codes in Paratext's order, which puts Matthew at 40 and the deuterocanon after Revelation.
_CODES = """
GEN EXO LEV NUM DEU JOS JDG RUT 1SA 2SA 1KI 2KI 1CH 2CH EZR NEH EST JOB PSA PRO ECC SNG ISA JER LAM EZK DAN
HOS JOL AMO OBA JON MIC NAM HAB ZEP HAG ZEC MAL MAT MRK LUK JHN ACT ROM 1CO 2CO GAL EPH PHP COL 1TH 2TH 1TI
2TI TIT PHM HEB JAS 1PE 2PE 1JN 2JN 3JN JUD REV TOB JDT ESG WIS SIR BAR LJE S3Y SUS BEL 1MA 2MA 3MA 4MA 1ES
2ES MAN PS2 ODA PSS JSA JDB TBS SST DNT BLT EZA 5EZ 6EZ DAG JUB ENO LAO
"""
_NAMES = """
genesis exodus leviticus numbers deuteronomy joshua judges ruth 1samuel 2samuel 1kings 2kings 1chronicles
2chronicles ezra nehemiah esther job psalms proverbs ecclesiastes songofsolomon isaiah jeremiah lamentations
ezekiel daniel hosea joel amos obadiah jonah micah nahum habakkuk zephaniah haggai zechariah malachi matthew
mark luke john acts romans 1corinthians 2corinthians galatians ephesians philippians colossians 1thessalonians
2thessalonians 1timothy 2timothy titus philemon hebrews james 1peter 2peter 1john 2john 3john jude
revelationofjohn tobit judith esthergreek wisdomofsolomon sirach baruch
"""
_SHORT_NAMES = {"ps": "PSA", "mt": "MAT", "mk": "MRK", "lk": "LUK", "jn": "JHN", "phlm": "PHM"}
_SHORT_NAMES |= {"1kgs": "1KI", "2kgs": "2KI", "songofsongs": "SNG", "revelations": "REV"}
BOOKS = _CODES.split()
BOOK_NUMBERS = {code: number for number, code in enumerate(BOOKS, 1)}

_PLACE = r"(\d{1,3})[:.](\d{1,3})[a-f]?(?: ?[-–] ?(?:(\d{1,3})[:.])?(\d{1,3})[a-f]?)?"
REFERENCE = re.compile(rf"(?:b\.)?((?:[1-6]\.?\s?)?[A-Za-z][A-Za-z\s]{{1,24}}?|S3Y|PS2)[\s.]+{_PLACE}")
_NUMBER = re.compile(r"(\d\d?)([.,'’\s]?)(\d{3})\2(\d{3})(?:[.,]0+)?")
_ID = re.compile(r"([0-9]{2})[0-9]{6}(?:-\1[0-9]{6})?")
_LONGEST_CHAPTER = 200  # verses


def verse_id(book: int, chapter: int, verse: int) -> str:
    return f"{book:02}{chapter:03}{verse:03}"


def range_id(first: str, last: str) -> str:
    """The ID of the verses from `first` to `last`."""
    return f"{first}-{last}" if first < last else first


@lru_cache(1000)
def book_number(name: str) -> int | None:
    """The number of a book, given its code, its English name, or the first three or more letters of that."""
    name = re.sub(r"^(i{1,3})\s", lambda numeral: str(len(numeral[1])), name.strip().lower())
    name = re.sub(r"[\s.]", "", name)
    if number := BOOK_NUMBERS.get(_SHORT_NAMES.get(name, name.upper())):
        return number
    found = (number for number, full in enumerate(_NAMES.split(), 1) if full.startswith(name))
    return next(found, None) if len(name) > 2 else None


def parse_reference(reference: str) -> str | None:
    """The ID of a reference such as `MRK 1:1`, `Mark 1:3-4` or `b.MAR.1.1`; None for anything else."""
    match = REFERENCE.fullmatch(reference.strip())
    if not match or not (book := book_number(match[1])):
        return None
    first = verse_id(book, int(match[2]), int(match[3]))
    if not match[5]:
        return first
    verses = range_id(first, verse_id(book, int(match[4] or match[2]), int(match[5])))
    return verses if is_verse(verses) else None


def tidy_ids(cells: list[str]) -> list[str]:
    """Turn references into verse IDs, and undo a spreadsheet's number formats: 12.0, 1001001, 40.001.001."""
    if all(len(cell) == 8 and cell.isascii() and cell.isdecimal() for cell in cells):
        return cells
    ids = [cell if cell.isdecimal() else parse_reference(cell) or cell for cell in cells]
    verses = []
    for key in ids:
        match = _NUMBER.fullmatch(key)
        if match and max(int(match[3]), int(match[4])) < _LONGEST_CHAPTER:
            verses.append(verse_id(int(match[1]), int(match[3]), int(match[4])))
        elif not key or is_verse(key):
            verses.append(key)
        else:
            whole = all(re.fullmatch(r"[0-9]+\.0|", key) for key in ids)
            return [key[:-2] for key in ids] if whole else ids
    return verses


def is_verse(sentence: str) -> bool:
    """Whether an ID is that of a verse, or of a range of verses within a book."""
    return bool(_ID.fullmatch(sentence)) and 0 < int(sentence[:2]) <= len(BOOKS)


def is_range(sentence: str) -> bool:
    return len(sentence) == 17 and is_verse(sentence)


def reference(sentence: str) -> str:
    """A sentence ID as people write it. An ID that is not a verse's stays as it is.

    >>> [coco.reference(sentence) for sentence in ("41010025", "41001003-41001004", "17")]
    ['MRK 10:25', 'MRK 1:3-4', '17']
    """
    if not is_verse(sentence := str(sentence)):
        return sentence
    shown = f"{BOOKS[int(sentence[:2]) - 1]} {int(sentence[2:5])}:{int(sentence[5:8])}"
    if not (last := sentence[9:]):
        return shown
    return f"{shown}-{'' if last[:5] == sentence[:5] else f'{int(last[2:5])}:'}{int(last[5:])}"
