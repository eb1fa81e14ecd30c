"""USFM and its XML twin USX: the text of the verses, without headings, notes and attributes.

The reference parser, usfmtc, is many times slower, and loses the verses of drafts that write `\\v1`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from coco.corpus.formats.files import File
from coco.corpus.formats.markup import elements
from coco.corpus.formats.source import Text
from coco.corpus.verses import book_number, range_id, verse_id
from coco.corpus.versification import Scheme

_BOOK = re.compile(r'^\s*\\id\s+(\w{3})|<book [^>]*?code="(\w{3})"', re.MULTILINE)
_MARKER = re.compile(r"\\\+?([cv](?=\d)|z[\w-]*|[a-z]+[0-9]*(?:-[se0-9][0-9]*)?)?(\*|[ \t]?)")
# Indian scripts have a bar for a full stop, so not every bar starts attributes.
_ATTRIBUTES = re.compile(
    r'\|(?:(?: *[\w-]+ *= *"[^"\\\n]*+")++\|?'  # \w word|lemma="…"\w*
    r"|[^\\|\n]*+(?=\\\+?(?:w[agh]?|rb|jmp|ref|k|tl|)\*)"  # \w word|its lemma\w*
    r"|(?=[0-9A-Za-z])[^\\|\s]++(?=\\\+?[\w-]+\*))"
)
_NUMBER = re.compile(
    r"\s*(\d{1,3})(?!\d)([a-z](?![a-z]))?(?:[\u200e\u200f]?[-‐‑–,][\u200e\u200f]?(\d{1,3})[a-z]?)*\.?"
)
_KINDS = {  # any other marker only styles the text
    "number": "id|c|v",
    "heading": r"(?:ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|sd|sp|r|d|qa|qd|cl|cp|cd|lit|periph)\d*"
    r"|i(?:mte?|s|p[iqrc]?|m[iq]?|q|b|li|ot?|ex?)\d*",
    "paragraph": r"(?:p[ormchi]?|pm[ocr]|m|mi|nb|b|cls|q[rcm]?|l[hif]|lim|tr|t[hc][rc]?)\d*(?:-\d+)?",
    "note": "f|fe|ef|x|ex|fig",
    "not text": "rq|va|vp|ca|cat|fm|ndx|pro|xt",  # up to the next marker, since drafts often leave them open
    "sidebar": "esbe?",
}


def book_of(head: str) -> str | None:
    """The book code of a USFM or USX file that starts so; None for any other file."""
    match = _BOOK.search(head[:2000])
    return (match[1] or match[2]).upper() if match else None


def read_usfm(file: File, encoding: str, scheme: Scheme | None = None) -> Text:
    return _read(file, "\n".join(file.lines(encoding)), scheme)


def read_usx(file: File, scheme: Scheme | None = None) -> Text:
    content = ["\n" * (root.sourceline - 1) + "".join(_as_usfm(root)) for root in elements(file, "usx")]
    return _read(file, "".join(content), scheme)


def _as_usfm(element: etree._Element) -> Iterator[str]:
    tag, style = etree.QName(element).localname, element.get("style", "")
    if tag in ("chapter", "verse"):
        yield "" if element.get("eid") else f" \\{tag[0]} {element.get('number', '')} "
    elif tag not in ("note", "figure", "sidebar") and _kind(style) != "not text":
        starts = {
            "book": f"\\id {element.get('code')} ",
            "para": f"\\{style} ",
            "cell": "\\tc ",
            "optbreak": " ",
        }
        yield starts.get(tag, "") + (element.text or "").replace("\\", " ")
        for child in element.iterchildren(etree.Element):
            yield from _as_usfm(child)
            yield (child.tail or "").replace("\\", " ")


def _read(file: File, content: str, scheme: Scheme | None) -> Text:
    verses: list[tuple[str, list[str]]] = []  # each with the pieces of its text
    segments: dict[str, list[str]] = {}  # the same, for a later segment such as 1b to join
    pieces: list[str] | None = None  # of the present verse
    faults: dict[str, list[str]] = defaultdict(list)
    book, chapter = None, 1
    for line, marker, text in _shown(content, faults):
        if marker == "id":
            book, chapter, pieces = book_number(text.strip()[:3]), 1, None  # None for a glossary
            continue
        if not book:
            continue
        if marker in ("c", "v"):
            if not (number := _NUMBER.match(text)):
                faults[f"Left out after \\{marker} without a number"].append(f"line {line}")
                chapter, pieces = chapter * (marker == "v"), []
                continue
            text, pieces = text[number.end() :], None if chapter or marker == "c" else []
            if marker == "c":
                chapter = int(number[1])
            elif chapter:
                first, last = (verse_id(book, chapter, int(n)) for n in (number[1], number[3] or number[1]))
                verse = range_id(first, last)
                if not (number[2] and verse in segments):
                    segments[verse] = []
                    verses.append((verse, segments[verse]))
                pieces, text = segments[verse], f" {text}"
        if pieces is not None:
            pieces.append(text)
        elif any(map(str.isalpha, text)):
            line += text[: -len(text.lstrip())].count("\n")
            faults["Text outside any verse"].append(f"line {line}")
            pieces = []
    sentences = [" ".join("".join(own).replace("~", " ").replace("//", " ").split()) for _, own in verses]
    found = Text(sentences, [verse for verse, _ in verses], scheme=scheme)
    for fault, lines in faults.items():
        found.note("not read", f"{fault} in {file}", lines)
    if not any(sentences):
        why = "has no verses with text" if book_of(content) else "does not start with \\id and a book's code"
        found.notes.append(("not read", f"{file} {why}."))
    return found


def _shown(content: str, faults: dict[str, list[str]]) -> Iterator[tuple[int, str, str]]:
    """The line, the marker and the text after it, for each marker outside headings, notes and sidebars."""
    heading = sidebar = False
    line, note = 1, 0  # the line on which the open note starts
    parts = _MARKER.split(_ATTRIBUTES.sub("", content))
    for before, marker, end, text in zip(parts[::3], parts[1::3], parts[2::3], parts[3::3], strict=False):
        line += before.count("\n")
        kind = _kind(marker or "")
        if kind == "note":
            note = line * (end != "*")
        elif kind == "sidebar":
            sidebar = marker == "esb"
        elif end == "*":
            marker = ""
        elif kind == "not text":
            continue
        elif kind:
            if note and not heading:
                faults["A note without an end hides the text after it"].append(f"line {note}")
            heading, note, sidebar = kind == "heading", 0, sidebar and kind != "number"
            text = f" {text}"
        if not (heading or sidebar or note):
            yield line, marker, text


@lru_cache(1000)
def _kind(marker: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, marker)), "")
