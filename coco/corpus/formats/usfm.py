"""USFM, as Paratext writes it: the text of the verses, without headings, notes and attributes."""

import re

from coco.corpus.formats.files import File
from coco.corpus.formats.source import Text
from coco.corpus.verses import book_number, verse_id
from coco.plumbing.errors import CocoError

_BOOK = re.compile(r"^\s*\\id\s+(\w{3})", re.MULTILINE)
_MARKER = re.compile(r"\\\+?([a-z]+[0-9]*(?:-[se])?)?(\*|\s?)")
_ATTRIBUTES = re.compile(r"\|[^\\|]*+(?=\\\+?(?:w|rb|jmp|ref|k|tl|)\*)")  # \w word|lemma="…"\w*
_NUMBER = re.compile(r"\s*(\d{1,3})(?!\d)[a-z]?((?:\u200f?[-–,]\d+[a-z]?)*)\.?")
# Paragraphs that are no part of a verse, and paragraphs that are.
_HEADING = re.compile(
    r"(?:id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|sd|sp|r|d|qa|qd|cl|cp|cd|lit|periph)\d*"
    r"|i(?:mte?|s|p[iqr]?|m[iq]?|q|b|li|ot?|ex?)\d*"
)
_BODY = re.compile(r"(?:p[ormchi]?|pm[ocr]|m|mi|nb|b|cls|q[rcm]?|l[hif]|lim|tr|t[hc][rc]?)\d*")
_NOTES = {"f", "fe", "ef", "x", "ex", "fig", "rq", "va", "vp", "ca", "cat", "fm", "ndx", "pro", "xt"}


def book_of(head: str) -> str | None:
    """The book code of a USFM file that starts so; None for any other file."""
    match = _BOOK.search(head[:2000])
    return match[1].upper() if match else None


def read_usfm(file: File, encoding: str) -> Text:
    content = "\n".join(file.lines(encoding))
    if not book_of(content):
        raise CocoError(f"{file} does not start with \\id and a book's code, as USFM does.")
    verses: list[tuple[str, list[str]]] = []
    ranges: list[str] = []
    pieces: list[str] = []  # of the present verse
    book, chapter = None, 1
    heading = sidebar = False
    note = ""  # the marker of the note that is open
    parts = _MARKER.split(_ATTRIBUTES.sub("", content))
    for marker, end, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        marker = marker or ""
        if marker == "id":
            book, chapter, pieces = book_number(text.strip()[:3]), 1, []  # None for a glossary
        elif marker in ("c", "v") and book:
            if not (number := _NUMBER.match(text)):
                raise CocoError(f"{file} has \\{marker} without a number, in or after chapter {chapter}.")
            text, heading, sidebar, note = text[number.end() :], False, False, ""
            verse = verse_id(book, chapter, int(number[1]))
            if marker == "c":
                chapter, pieces = int(number[1]), []
            elif number[2]:
                ranges.append(verse)
                pieces = []
            elif number[0][-1] in "bcdef" and verses and verses[-1][0] == verse:
                pieces = verses[-1][1]
                pieces.append(" ")
            else:
                pieces = []
                verses.append((verse, pieces))
        elif marker in ("esb", "esbe"):
            sidebar = marker == "esb"
        elif end == "*":
            note = "" if marker == note else note
        elif marker in _NOTES:
            note = note or marker
        elif _BODY.fullmatch(marker):
            heading, note, text = False, "", f" {text}"
        elif _HEADING.fullmatch(marker):
            heading, note = True, ""
        if not (heading or sidebar or note):
            pieces.append(text)
    sentences = [
        " ".join("".join(pieces).replace("~", " ").replace("//", " ").split()) for _, pieces in verses
    ]
    return Text(sentences, [verse for verse, _ in verses]).note_ranges(ranges)
