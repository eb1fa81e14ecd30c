"""Text files with a sentence a line: aligned by position, by an ID on the line, or by eBible's `vref.txt`."""

import re
from collections.abc import Sequence

from coco.corpus.formats.files import File
from coco.corpus.formats.inline import unescaped
from coco.corpus.formats.source import Text
from coco.corpus.verses import REFERENCE, parse_reference, range_id, tidy_ids
from coco.plumbing.errors import CocoError

_VERSE = r"\d\d?(?:[.,'’ \xa0\u202f]?\d{3}){2}(?:[.,]0+)?"  # as a spreadsheet may have formatted it
_ROUNDED = r"\d[.,]\d+[eE]\+?\d+"
_PLACE = r"(?:[\w.]{1,20}[ \xa0]){0,4}[1-9]\d{0,2}:\d{1,3}(?:[-–]\d{1,3})?"  # with any book's name, or none
_KEYED = re.compile(
    r'\s*+(?:"?([0-9]{8}(?:-[0-9]{8})?)(?:\.0)?"?(?:[\s,;]|$)'
    rf'|"?({_VERSE}|{_ROUNDED})"? *(?:\t|$)'
    rf'|"?((?:\w{{3}} )?[\w.:-]{{0,40}}[0-9]|{_PLACE})"? *\t)'
)
_TYPED = re.compile(rf'\s*+"?({REFERENCE.pattern})"?(?:[.:]?\s|[,;](?!\d)|$)')
_KEY_LAST = re.compile(rf'\s*+"?(?:{_VERSE}|{_ROUNDED}|{_PLACE}|# *\w+:)"?\s*')
_RANGE = "<range>"


def first_lines(head: str) -> list[str]:
    """The lines that show a file's format: no comments or code fences, and a verse ID before its text."""
    lines = map(_key_first, head.split("\n")[:200])
    return [line for line in lines if line.strip() and not line.lstrip().startswith(("#", "```"))]


def _key_first(line: str) -> str:
    text, tab, key = line.rpartition("\t")
    if tab and _KEY_LAST.fullmatch(key) and not _KEYED.match(line) and not text.startswith("#"):
        return f"{key.strip()}\t{text}"
    return line


def _split(line: str) -> tuple[str, str] | None:
    """The ID that a line starts with, and its text."""
    if match := _KEYED.match(line):
        return match[1] or match[2] or match[3], line[match.end() :]
    if (match := _TYPED.match(line)) and (verse := parse_reference(match[1])):
        return verse, line[match.end() :]
    return None


def looks_keyed(head: str) -> bool:
    """Whether a file that starts so has an ID beside the text of its lines."""
    lines = first_lines(head)
    return bool(re.match(r'"?# *language_name:', head)) or sum(map(bool, map(_split, lines))) > len(lines) / 2


def refuse_bare_verses(file: File, lines: Sequence[str]) -> None:
    """Verse numbers without a book that Coco knows must not be read as words."""
    places = [match[0].strip() for line in lines if (match := re.match(rf"{_PLACE}\s", line))]
    if len(places) > len(lines) / 2:
        raise CocoError(
            f"The lines of {file} start like {places[0]!r}, which names no book that Coco knows. "
            "Start each with the book's code or English name, as in MRK 1:1 or Mark 1:1."
        )


def read_aligned(file: File, encoding: str) -> Text:
    return Text(map(unescaped, file.lines(encoding)))


def read_keyed(file: File, encoding: str) -> Text:
    """An ID and the text on each line, and `#` comments, as in the Parallel Bible Corpus."""
    ids, sentences, broken = [], [], []
    for number, line in enumerate(file.lines(encoding), 1):
        if found := _split(line) or _split(line := _key_first(line)):
            if not found[0].isdecimal() and re.fullmatch(_ROUNDED, found[0]):
                raise CocoError(
                    f"Line {number} of {file} has the ID {found[0]}, which a spreadsheet may have rounded. "
                    "Save the IDs as text or as whole numbers."
                )
            ids.append(found[0])
            sentences.append(found[1])
        elif any(map(str.isalnum, line)) and not line.lstrip(' "').startswith(("#", "```")):
            broken.append(f"line {number}")
    if sentences[1:] and all("\t" in sentence.strip() for sentence in sentences):
        raise CocoError(f"{file} has several columns, so it needs a header row that names their languages.")
    return Text(sentences, tidy_ids(ids)).note("not read", f"Without an ID in {file}", broken)


def read_vref(file: File, encoding: str) -> list[str]:
    """The verse ID of each line of an eBible corpus."""
    lines = list(file.lines(encoding))
    while lines and not lines[-1].strip():
        lines.pop()
    ids = [parse_reference(line) or "" for line in lines]
    if "" in ids:
        raise CocoError(f"Line {ids.index('') + 1} of {file} is not a verse reference such as MRK 1:1.")
    return ids


def read_ebible(file: File, ids: Sequence[str], encoding: str) -> Text:
    """A line for each of `ids`. `<range>` says that the verse's text is part of the line before."""
    lines = [line.strip() for line in file.lines(encoding)]
    if len(lines) < len(ids) or any(lines[len(ids) :]):
        raise CocoError(f"{file} has {len(lines):,} lines, but vref.txt has {len(ids):,}.")
    verses, first = list(ids), 0
    for row, line in enumerate(lines[: len(ids)]):
        if line != _RANGE:
            first = row
            continue
        lines[row] = ""
        if lines[first] and ids[first][:2] == ids[row][:2]:
            verses[first] = range_id(ids[first], ids[row])
    return Text(lines[: len(ids)], verses, sparse=True)
