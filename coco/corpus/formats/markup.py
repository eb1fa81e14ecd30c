"""XML, streamed by a parser that loads nothing from outside the file, and the bible-corpus format."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from lxml import etree

from coco.corpus.formats.files import File
from coco.corpus.formats.inline import single_spaced
from coco.corpus.formats.source import Text, listing
from coco.corpus.verses import BOOKS, parse_reference
from coco.plumbing.errors import CocoError

# The inline elements of TMX and XLIFF that hold no text. A lone one, such as a line break, parts words.
_PAIRED_CODES = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "note"}
_LONE_CODES = {"ph", "x", "cp"}
# XML forbids control characters, but translation tools write Word's line break and hyphens as such.
_CONTROLS = bytes(code if code > 31 or code in b"\0\t\n\r" else 32 for code in range(256))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*1?[0-9A-Fa-f]|0*(?:[12]?[0-9]|3[01]));")


def root_of(file: File) -> str:
    """The name of the outermost element."""
    try:
        with file.peek() as stream:
            return etree.QName(next(_parse(stream, events=["start"]))).localname
    except etree.XMLSyntaxError as error:
        raise _damaged(file, error) from error


def elements(file: File, *tags: str) -> Iterator[etree._Element]:
    """Each element with one of `tags`, which is freed once the caller has seen it."""
    try:
        with file.open() as stream:
            for element in _parse(stream, tag=[f"{{*}}{tag}" for tag in tags]):
                yield element
                element.clear()
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise _damaged(file, error) from error


def _parse(stream: IO[bytes], **options: object) -> Iterator[etree._Element]:
    source = _WithoutControls(stream)
    # Without `huge_tree`, libxml2 refuses deep nesting, huge nodes and entities that multiply.
    safe = {"resolve_entities": "internal", "load_dtd": False, "no_network": True, "huge_tree": False}
    bare = {"remove_comments": True, "remove_pis": True}
    return (
        element for _, element in etree.iterparse(source, encoding=source.encoding, **safe, **bare, **options)
    )


class _WithoutControls:
    """A stream of XML with spaces for control characters. UTF-16 comes as UTF-8, to the same end."""

    def __init__(self, stream: IO[bytes]) -> None:
        wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # type: ignore[attr-defined]
        self.stream = codecs.EncodedFile(stream, "utf-8", "utf-16", "replace") if wide else stream
        self.encoding = "utf-8" if wide else None

    def read(self, size: int) -> bytes:
        block = self.stream.read(size)
        for _ in range(8):  # so that no reference is cut in two
            if b"&" in block[-8:].rpartition(b";")[2]:
                block += self.stream.read(1)
        block = block.translate(_CONTROLS)
        return _CONTROL_REFERENCE.sub(b" ", block) if b"&#" in block else block


def _damaged(file: File, error: etree.XMLSyntaxError) -> CocoError:
    if "depth in document" in error.msg:
        return CocoError(f"{file} nests its XML over 256 deep, which is the limit.")
    if "encoding" in error.msg.lower():
        return CocoError(f"{file} is not in the encoding that its first line states, or else in UTF-8.")
    return CocoError(f"{file} is damaged or unsafe XML: {single_spaced(error.msg)}.")


def text_of(element: etree._Element) -> str:
    """The element's text without inline codes."""
    if not len(element):
        return element.text or ""
    pieces = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:  # which lxml 5 leaves unresolved, where later versions refuse the file
            raise CocoError(
                f"Line {element.sourceline} is damaged or unsafe XML: {child.text} is not defined."
            )
        name = child.tag.rpartition("}")[2]
        pieces += [
            " " if name in _LONE_CODES else "" if name in _PAIRED_CODES else text_of(child),
            child.tail or "",
        ]
    return "".join(pieces)


def read_ces(file: File) -> Text:
    """Christodoulopoulos and Steedman's bible-corpus: `<seg id="b.MAT.1.1">`."""
    ids, sentences, unknown = [], [], []
    for segment in elements(file, "seg"):
        if verse := parse_reference(segment.get("id", "")):
            ids.append(verse)
            sentences.append(single_spaced(text_of(segment)))
        else:
            unknown.append(segment.get("id", "(no ID)"))
    text = Text(sentences, ids).note("not read", "Segments whose ID is not a verse", unknown)
    if glued := _glued_books(ids):
        text.ids = [f"{v[:2]}{int(str(int(v[2:5]))[1:]):03}{v[5:]}" if v[:2] in glued else v for v in ids]
        books = listing([BOOKS[int(book) - 1] for book in glued], len(glued))
        text.notes.append(
            ("unmatched IDs", f"Mended, as the book's digit was glued to its chapters: {books}")
        )
    return text


def _glued_books(ids: list[str]) -> list[str]:
    """The books in which chapter 1 is written 11 for 1 Corinthians, 21 for 2 Corinthians, and so on."""
    chapters = defaultdict(set)
    for verse in ids:
        chapters[verse[:2]].add(int(verse[2:5]))
    glued = []
    for book, numbers in chapters.items():
        digit = BOOKS[int(book) - 1][0]
        if numbers == {int(f"{digit}{n}") for n in range(1, len(numbers) + 1) if digit.isdigit()}:
            glued.append(book)
    # 1 Corinthians 11 alone may be just that. A whole book, or a chapter 21 of 2 Peter, is not.
    sure = any(max(chapters[book]) > 99 for book in glued) or len(glued) > 1
    return glued if sure else []
