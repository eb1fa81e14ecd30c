"""gettext catalogues (PO and MO): an edition of the messages, and one for each language's translations."""

import hashlib
import re
import shutil
import struct
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import polib

from coco.corpus.formats.files import MAX_RATIO, File, undecodable
from coco.corpus.formats.source import Source, Text
from coco.corpus.languages import editions_in, is_language
from coco.plumbing.errors import CocoError

_PLACEHOLDER = re.compile(
    r"%(?:\(\w+\)|\d+\$)?[-+#0]?[\d.*]{0,6}(?:[hlzjtL]{0,2}[a-zA-Z@]|<PRI\w+>)(?![a-zA-Z])|%\d+|%[A-Z_]{3,}%?"
    r"|[$%]?\{\{?[\w.:!]*\}\}?|</?[a-zA-Z][\w:]*(?: [\w:-]+=[^<>]*)? ?/?>|&#?\w+;|\([_&~]\w\)"
)
_ACCESS_KEY = re.compile(r"[_&~](?=[^\W\d_])")


def catalog_sources(files: list[File], encoding: str, wanted: Sequence[str] | None) -> list[Source]:
    """Messages line up by their context and text, across all files."""
    files = [file for file in files if wanted is None or _may_hold(file, wanted)] or files
    editions: dict[str, dict[str, str]] = defaultdict(dict)
    origins: dict[str, str] = {}
    for file in files:
        catalog = _load(file, encoding)
        original = catalog.metadata.get("X-Source-Language", "").strip() or "en"
        language = _language(file, catalog.metadata.get("Language", "").strip())
        language += "-translated" * (language == original)
        origins = {original: str(file), language: str(file)} | origins
        for context, message, translation in _pairs(catalog):
            key = hashlib.sha256(f"{context}\4{message}".encode()).hexdigest()[:16]
            plain = _cleaner(message)
            editions[original].setdefault(key, plain(message))
            editions[language].setdefault(key, plain(translation))
    return [
        Source(name, origins[name], partial(Text, list(messages.values()), list(messages)))
        for name, messages in editions.items()
    ]


def _may_hold(file: File, wanted: Sequence[str]) -> bool:
    """False if the path alone shows that the file is in another language, so that it need not be parsed."""
    language = _language(file, "")
    certain = file.path.parent.name == "LC_MESSAGES" or (len(language) == 2 and is_language(language))
    return not certain or any(editions_in(name.lower(), [language.lower()]) for name in wanted)


def _load(file: File, encoding: str) -> polib.POFile | polib.MOFile:
    with tempfile.TemporaryDirectory() as folder:  # polib wants a path
        path = Path(folder, "catalogue")
        with file.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        compiled = file.suffix != ".po"
        try:
            encoding = polib.detect_encoding(str(path), compiled) if encoding == "utf-8" else encoding
            if compiled:
                _check_sizes(path.read_bytes())
                return polib.mofile(str(path), encoding=encoding)
            path.write_text("\n".join(file.lines(encoding)), "utf-8")
            return polib.pofile(str(path), encoding="utf-8")
        except UnicodeError as error:
            raise undecodable(file, encoding) from error
        except CocoError:
            raise
        except (OSError, struct.error, ValueError, LookupError) as error:
            reason = str(error).replace(f" {path}", "")
            raise CocoError(f"{file} is not a readable gettext catalogue: {reason}.") from error


def _check_sizes(content: bytes) -> None:
    """Refuse an MO file whose entries claim far more text than it holds, by pointing at the same bytes."""
    order = "<" if content.startswith(b"\xde") else ">"
    count, *tables = struct.unpack_from(f"{order}3I", content, 8)
    claimed = sum(sum(struct.unpack_from(f"{order}{2 * count}I", content, table)[::2]) for table in tables)
    if claimed > MAX_RATIO * len(content):
        raise ValueError("its entries overlap")


def _language(file: File, stated: str) -> str:
    """From `de/LC_MESSAGES/app.po` or `de.po`; for any other name, from the header."""
    if file.path.parent.name == "LC_MESSAGES":
        return file.path.parent.parent.name or stated
    last = file.stem.rpartition(".")[2]
    named = is_language(last) and (not stated or last[:2].lower() == stated[:2].lower())
    return (
        last if named else stated or (file.path.parent.name if is_language(file.path.parent.name) else last)
    )


def _pairs(catalog: polib.POFile | polib.MOFile) -> Iterator[tuple[str, str, str]]:
    """Context, message and translation of the finished entries."""
    for entry in catalog:
        if entry.obsolete or "fuzzy" in getattr(entry, "flags", ()) or entry.msgid == "translator-credits":
            continue
        forms = [entry.msgstr_plural[form] for form in sorted(entry.msgstr_plural)] or [entry.msgstr]
        if len(forms) == 6:  # Arabic and Welsh start with a form for zero
            forms = [forms[1], forms[3]]
        for message, translation in zip([entry.msgid, entry.msgid_plural], forms, strict=False):
            if message and translation.strip():
                yield entry.msgctxt or "", message, translation


def _cleaner(message: str) -> Callable[[str], str]:
    """What takes placeholders and tags out of a message or its translation, and a menu item's access key."""
    bare = _PLACEHOLDER.sub(" ", message)
    menu_item = len(_ACCESS_KEY.findall(bare)) == 1 and len(bare) < 60 and not bare[0].islower()

    def clean(text: str) -> str:
        text = _PLACEHOLDER.sub(" ", text)
        return " ".join((_ACCESS_KEY.sub("", text) if menu_item else text).split())

    return clean
