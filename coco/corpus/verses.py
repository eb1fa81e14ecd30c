"""The verse ID that all Bible formats share: book (2 digits), chapter (3) and verse (3)."""

import re

# USFM's book codes in Paratext's order, which puts Matthew at 40 and the deuterocanon after Revelation.
_CODES = """
GEN EXO LEV NUM DEU JOS JDG RUT 1SA 2SA 1KI 2KI 1CH 2CH EZR NEH EST JOB PSA PRO ECC SNG ISA JER LAM EZK DAN
HOS JOL AMO OBA JON MIC NAM HAB ZEP HAG ZEC MAL MAT MRK LUK JHN ACT ROM 1CO 2CO GAL EPH PHP COL 1TH 2TH 1TI
2TI TIT PHM HEB JAS 1PE 2PE 1JN 2JN 3JN JUD REV TOB JDT ESG WIS SIR BAR LJE S3Y SUS BEL 1MA 2MA 3MA 4MA 1ES
2ES MAN PS2 ODA PSS JSA JDB TBS SST DNT BLT EZA 5EZ 6EZ DAG JUB ENO LAO
"""
BOOKS = _CODES.split()
_ALIASES = {"MAR": "MRK", "JOH": "JHN", "PHI": "PHP", "JAM": "JAS", "1JO": "1JN", "2JO": "2JN", "3JO": "3JN"}
_ALIASES |= {"SON": "SNG", "EZE": "EZK", "JOE": "JOL", "NAH": "NAM"}
BOOK_NUMBERS = {code: number for number, code in enumerate(BOOKS, 1)}
BOOK_NUMBERS |= {alias: BOOK_NUMBERS[code] for alias, code in _ALIASES.items()}

_REFERENCE = re.compile(r"(?:b\.)?(\w{3})[ .]+(\d{1,3})[:.](\d{1,3})", re.ASCII)
_NUMBER = re.compile(r"(\d\d?)([.,'’\s]?)(\d{3})\2(\d{3})(?:[.,]0+)?")


def verse_id(book: int, chapter: int, verse: int) -> str:
    return f"{book:02}{chapter:03}{verse:03}"


def parse_reference(reference: str) -> str | None:
    """The ID of a reference such as `MRK 1:1` or `b.MAR.1.1`; None for anything else."""
    match = _REFERENCE.fullmatch(reference.strip())
    book = match and BOOK_NUMBERS.get(match[1].upper())
    return verse_id(book, int(match[2]), int(match[3])) if match and book else None


def tidy_ids(cells: list[str]) -> list[str]:
    """Turn references into verse IDs, and undo a spreadsheet's number formats: 12.0, 1001001, 40.001.001."""
    ids = [parse_reference(cell) or cell for cell in cells]
    verses = []
    for key in ids:
        match = _NUMBER.fullmatch(key)
        if match and max(int(match[3]), int(match[4])) < 200:
            verses.append(verse_id(int(match[1]), int(match[3]), int(match[4])))
        elif key:
            whole = all(re.fullmatch(r"[0-9]+\.0|", key) for key in ids)
            return [key[:-2] for key in ids] if whole else ids
        else:
            verses.append("")
    return verses


def is_verse(sentence: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{8}", sentence)) and 0 < int(sentence[:2]) <= len(BOOKS)


def reference(sentence: str) -> str:
    """`MRK 1:1` for a verse ID; any other ID as it is."""
    if not is_verse(sentence):
        return sentence
    return f"{BOOKS[int(sentence[:2]) - 1]} {int(sentence[2:5])}:{int(sentence[5:])}"
