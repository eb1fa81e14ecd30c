"""Translators' files: TMX memories, and XLIFF 1.2 and 2."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from lxml import etree

from coco.corpus.corpus import Note
from coco.corpus.formats.files import File
from coco.corpus.formats.inline import without_placeholders
from coco.corpus.formats.markup import elements, text_of
from coco.corpus.formats.messages import Messages
from coco.corpus.formats.source import Found, Source, Text, not_read
from coco.corpus.languages import is_language

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_UNFINISHED = ("new", "needs-translation")


def tmx_sources(file: File, prefix: str) -> Found:
    """An edition for each language. Units are numbered from 1, after `prefix`."""
    found: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    unnamed = []
    for number, unit in enumerate(elements(file, "tu"), 1):
        key = f"{prefix}{number}"
        for variant in unit.iterchildren("{*}tuv"):
            if not (language := variant.get(_XML_LANG) or variant.get("lang")):
                unnamed.append(f"line {variant.sourceline}")
                continue
            for segment in variant.iterchildren("{*}seg"):
                sentences, ids = found[_language_tag(language)]
                sentences.append(without_placeholders(text_of(segment)))
                ids.append(key)
    sources = [Source(name, str(file), partial(Text, *lists)) for name, lists in found.items()]
    return sources, not_read(f"A <tuv> without xml:lang in {file}", unnamed)


def xliff_sources(files: list[File]) -> Found:
    """An edition of the sources, and one for each target language. Units line up by their ID and source."""
    messages = Messages()
    notes: list[Note] = []
    for file in files:
        unfinished = []
        for unit in elements(file, "trans-unit", "unit"):
            about = {
                key: value for parent in (*unit.iterancestors(), unit)[::-1] for key, value in parent.items()
            }
            name = unit.get("resname") or unit.get("name") or unit.get("id", "")
            for source, target in _segments(unit):
                original = _language(about.get("source-language") or about.get("srcLang"), source) or "source"
                language = _language(about.get("target-language") or about.get("trgLang"), target)
                last = file.stem.rpartition(".")[2]
                language = language or (last if is_language(last) else "target")
                message = text_of(source)
                done = target is not None and target.get("state") not in _UNFINISHED
                translation = text_of(target) if done and about.get("translate") != "no" else ""
                if not translation.strip():
                    unfinished.append(f"line {source.sourceline}")
                    continue
                texts = {original: message, language + "-translated" * (language == original): translation}
                messages.add(file, name, message, {key: without_placeholders(texts[key]) for key in texts})
        notes += not_read(f"Units of {file} without a translation", unfinished)
    return messages.sources(), notes


def _segments(unit: etree._Element) -> Iterator[tuple[etree._Element, etree._Element | None]]:
    """A unit of XLIFF 2 has segments. One of 1.2 is a segment."""
    for segment in list(unit.iterchildren("{*}segment")) or [unit]:
        for source in segment.iterchildren("{*}source"):
            yield source, next(segment.iterchildren("{*}target"), None)


def _language(stated: str | None, element: etree._Element | None) -> str:
    return _language_tag(stated or ("" if element is None else element.get(_XML_LANG, "")))


@cache
def _language_tag(tag: str) -> str:
    """One spelling for `EN_gb` and `en-GB`."""
    language, *rest = re.split("[-_]", tag.strip())
    return "-".join([language.lower(), *(part.title() if len(part) == 4 else part.upper() for part in rest)])
