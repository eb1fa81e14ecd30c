"""The XML formats, TMX and bible-corpus, streamed by a parser that loads nothing from outside the file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from lxml import etree

from coco.corpus.formats.files import File
from coco.corpus.formats.source import Source, Text, listing
from coco.corpus.verses import BOOKS, parse_reference
from coco.plumbing.errors import CocoError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = {"bpt", "ept", "ph", "it", "ut", "note"}
_SPACES = re.compile(r"[ \t\r\n]+")


def root_of(file: File) -> str:
    """The name of the outermost element."""
    try:
        with file.peek() as stream:
            return etree.QName(next(_parse(stream, events=["start"]))[1]).localname
    except etree.XMLSyntaxError as error:
        raise _damaged(file, error) from error


def _parse(stream: object, **options: object) -> etree.iterparse:
    # Without `huge_tree`, libxml2 refuses deep nesting, huge nodes and entities that multiply.
    return etree.iterparse(
        stream, resolve_entities="internal", load_dtd=False, no_network=True, huge_tree=False, **options
    )


def _elements(file: File, tag: str) -> Iterator[etree._Element]:
    """Each `tag` element, which is freed once the caller has seen it."""
    try:
        with file.open() as stream:
            for _, element in _parse(stream, tag=f"{{*}}{tag}", remove_comments=True, remove_pis=True):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise _damaged(file, error) from error


def _damaged(file: File, error: etree.XMLSyntaxError) -> CocoError:
    if "depth in document" in error.msg:
        return CocoError(f"{file} nests its XML over 256 deep, which is the limit.")
    if "encoding" in error.msg.lower():
        return CocoError(f"{file} is not in the encoding that its first line states, or else in UTF-8.")
    return CocoError(f"{file} is damaged or unsafe XML: {_SPACES.sub(' ', error.msg)}.")


def _text(element: etree._Element) -> str:
    """The element's text without inline codes. A lone code, such as a line break, parts words."""
    pieces = [element.text or ""]
    for child in element:
        name = child.tag.rpartition("}")[2]
        pieces += [" " * (name == "ph") if name in _CODES else _text(child), child.tail or ""]
    return "".join(pieces)


def _sentence(element: etree._Element) -> str:
    text = _text(element)
    return _SPACES.sub(" ", text) if "\n" in text or "  " in text else text


def tmx_sources(file: File, prefix: str) -> list[Source]:
    """An edition for each language. Units are numbered from 1, after `prefix`."""
    found: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    spell = cache(_language_tag)
    for number, unit in enumerate(_elements(file, "tu"), 1):
        key = f"{prefix}{number}"
        for variant in unit.iterchildren("{*}tuv"):
            language = variant.get(_XML_LANG) or variant.get("lang")
            if not language:
                raise CocoError(f"The <tuv> on line {variant.sourceline} of {file} has no xml:lang.")
            for segment in variant.iterchildren("{*}seg"):
                sentences, ids = found[spell(language)]
                sentences.append(_sentence(segment))
                ids.append(key)
    return [Source(name, str(file), partial(Text, *lists)) for name, lists in found.items()]


def _language_tag(tag: str) -> str:
    """One spelling for `EN_gb` and `en-GB`."""
    language, *rest = re.split("[-_]", tag.strip())
    return "-".join([language.lower(), *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def read_ces(file: File) -> Text:
    """Christodoulopoulos and Steedman's bible-corpus: `<seg id="b.MAT.1.1">`."""
    ids, sentences, unknown = [], [], []
    for segment in _elements(file, "seg"):
        if verse := parse_reference(segment.get("id", "")):
            ids.append(verse)
            sentences.append(_sentence(segment))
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
