"""gettext catalogues (PO and MO): an edition of the messages, and one for each language's translations."""

import re
import struct
import tempfile
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

import polib

from coco.corpus.corpus import Note
from coco.corpus.formats.files import MAX_LINE, MAX_RATIO, File
from coco.corpus.formats.inline import without_placeholders
from coco.corpus.formats.messages import Messages
from coco.corpus.formats.source import Found, not_read
from coco.corpus.languages import editions_in, is_language
from coco.plumbing.errors import CocoError

_ACCESS_KEY = re.compile(r"[_&~](?=[^\W\d_])")
_KEY = re.compile(r"[\w-]+(?:[._/:][\w-]+)+|[a-z]+(?:[A-Z][a-z\d]+)+")  # nav.open, NAV_OPEN, navOpen
_MOST_BAD_LINES = 10  # in a file; each costs another parse

Entry = tuple[str, str, str]  # context, message and translation


def catalog_sources(files: list[File], wanted: Sequence[str] | None) -> Found:
    """In a monolingual catalogue the messages are only keys, and English is a translation like any other."""
    files = [file for file in files if wanted is None or _may_hold(file, wanted)] or files
    notes: list[Note] = []
    catalogs = []
    for file in files:
        catalog, broken = _load(file)
        original = catalog.metadata.get("X-Source-Language", "").strip() or "en"
        language = _language(file, catalog.metadata.get("Language", "").strip())
        catalogs.append((file, original, language, list(_entries(catalog))))
        notes += not_read(f"Entries of {file} with a syntax error", broken)
    keys = {
        entry[1]
        for _, original, language, own in catalogs
        if _has_keys(own, language == original)
        for entry in own
    }
    messages = Messages()
    unfinished = []
    for file, original, language, entries in catalogs:
        monolingual = sum(message in keys for _, message, _ in entries) > len(entries) / 2
        language += "-translated" * (language == original and not monolingual)
        for context, message, translation in entries:
            if not translation.strip():
                unfinished.append(f"{message[:30]!r} in {language}")
                continue
            texts = {language: translation} if monolingual else {original: message, language: translation}
            messages.add(file, context, message, _cleaned(texts))
    return messages.sources(), notes + not_read("Entries that are fuzzy or untranslated", unfinished, most=3)


def _has_keys(entries: list[Entry], is_original: bool) -> bool:
    """Whether most messages are keys. A single word may be one too, if the original language respells it."""
    keys = sum(
        bool(_KEY.fullmatch(message)) or (is_original and " " not in message and text not in ("", message))
        for _, message, text in entries
    )
    return keys > len(entries) / 2


def _may_hold(file: File, wanted: Sequence[str]) -> bool:
    """False if the path alone shows that the file is in another language, so that it need not be parsed."""
    language = _language(file, "")
    certain = file.path.parent.name == "LC_MESSAGES" or (len(language) == 2 and is_language(language))
    return not certain or any(editions_in(name.lower(), [language.lower()]) for name in wanted)


def _load(file: File) -> tuple[polib.POFile | polib.MOFile, list[str]]:
    """The catalogue, in the encoding that its header states, and the lines whose entries were left out."""
    with file.open() as stream:
        content = stream.read()
    if file.suffix == ".po" and max(map(len, content.split(b"\n"))) > MAX_LINE:
        raise CocoError(f"{file} has a line of over {MAX_LINE:,} characters, which is the limit.")
    broken: list[str] = []
    with tempfile.TemporaryDirectory() as folder:  # polib wants a path
        path = Path(folder, "catalogue")
        while True:
            path.write_bytes(content)
            try:
                if file.suffix == ".po":
                    return polib.pofile(str(path)), broken
                _check_sizes(content)
                return polib.mofile(str(path)), broken
            except UnicodeError as error:
                raise CocoError(f"{file} is not in the encoding that its header states.") from error
            except (OSError, struct.error, ValueError, LookupError) as error:
                reason = str(error).replace(f" {path}", "")
                line = re.search(r"\(line (\d+)\)", reason)
                content = _without_entry(content, int(line[1])) if line else b""
                if not line or b"msgid" not in content or len(broken) == _MOST_BAD_LINES:
                    raise CocoError(f"{file} is not a readable gettext catalogue: {reason}.") from error
                broken.append(f"line {line[1]}")


def _without_entry(content: bytes, number: int) -> bytes:
    """A PO file in which the paragraph around line `number` is blank."""
    lines = content.splitlines()
    for rows in (range(min(number, len(lines)) - 1, -1, -1), range(number, len(lines))):
        for row in takewhile(lambda row: lines[row].strip(), rows):
            lines[row] = b""
    return b"\n".join(lines)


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


def _entries(catalog: polib.POFile | polib.MOFile) -> Iterator[Entry]:
    """A fuzzy entry has no translation."""
    for entry in catalog:
        if entry.obsolete or not entry.msgid or entry.msgid == "translator-credits":
            continue
        forms = [entry.msgstr_plural[form] for form in sorted(entry.msgstr_plural)] or [entry.msgstr]
        if len(forms) == 6:  # Arabic and Welsh start with a form for zero
            forms = [forms[1], forms[3]]
        plural = entry.msgid_plural if entry.msgid_plural not in ("", None, entry.msgid) else ""
        keys = [
            (entry.msgctxt or "", entry.msgid),
            ((entry.msgctxt or "") + "\4" * (not plural), plural or entry.msgid),
        ]
        for (context, message), translation in zip(keys, forms, strict=False):
            yield context, message, "" if "fuzzy" in getattr(entry, "flags", ()) else translation


def _cleaned(texts: dict[str, str]) -> dict[str, str]:
    """The texts without placeholders and tags and, if they are a menu item, without its access key."""
    texts = {name: without_placeholders(text) for name, text in texts.items()}
    bare = next(iter(texts.values()))
    if len(_ACCESS_KEY.findall(bare)) == 1 and len(bare) < 60 and not bare[0].islower():
        return {name: _ACCESS_KEY.sub("", text) for name, text in texts.items()}
    return texts
