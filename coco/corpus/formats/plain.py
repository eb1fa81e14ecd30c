"""Text files with a sentence a line: aligned by position, by an ID on the line, or by eBible's `vref.txt`."""

import re
from collections.abc import Sequence

from coco.corpus.formats.files import File
from coco.corpus.formats.source import Text
from coco.corpus.verses import parse_reference, tidy_ids
from coco.corpus.versification import english_numbers
from coco.plumbing.errors import CocoError

_VERSE = r"\d\d?(?:[.,'’ \xa0\u202f]?\d{3}){2}(?:[.,]0+)?"  # as a spreadsheet may have formatted it
_ROUNDED = r"\d[.,]\d+[eE]\+?\d+"
_KEYED = re.compile(
    r'\s*(?:"?([0-9]{8})(?:\.0)?"?(?:[\s,;]|$)'
    rf'|"?({_VERSE}|{_ROUNDED})"? *(?:\t|$)'
    r"|((?:\w{3} )?[\w.:-]{0,40}[0-9]) *\t)"
)
_KEY_LAST = re.compile(rf'\s*"?(?:{_VERSE}|{_ROUNDED}|\w{{3}} \d+:\d+|# *\w+:)"?\s*')
_TITLE_LINES = 5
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


def looks_keyed(head: str) -> bool:
    """Whether a file that starts so has an ID beside the text of its lines."""
    lines = first_lines(head)
    return (
        bool(re.match(r'"?# *language_name:', head))
        or sum(bool(_KEYED.match(line)) for line in lines) > len(lines) / 2
    )


def read_aligned(file: File, encoding: str) -> Text:
    return Text(file.lines(encoding))


def read_keyed(file: File, encoding: str) -> Text:
    """The Parallel Bible Corpus format: `#` comments, then an ID, a tab and the text on each line."""
    ids, sentences, title = [], [], []
    for number, line in enumerate(map(_key_first, file.lines(encoding)), 1):
        if match := _KEYED.match(line):
            if match[2] and re.fullmatch(_ROUNDED, match[2]):
                raise CocoError(
                    f"Line {number} of {file} has the ID {match[2]}, which a spreadsheet may have rounded. "
                    "Save the IDs as text or as whole numbers."
                )
            ids.append(match[1] or match[2] or match[3])
            sentences.append(line[match.end() :])
        elif any(map(str.isalnum, line)) and not line.lstrip(' "').startswith("#"):
            title.append(f"line {number}")
            if ids or len(title) > _TITLE_LINES:
                raise CocoError(f"Line {number} of {file} does not start with an ID and a tab.")
    if sentences[1:] and all("\t" in sentence.strip() for sentence in sentences):
        raise CocoError(f"{file} has several columns, so it needs a header row that names their languages.")
    return Text(sentences, tidy_ids(ids)).note("not read", f"Without an ID in {file}", title)


def read_vref(file: File, encoding: str) -> list[str]:
    """The verse ID of each line of an eBible corpus; "" for a line that is a heading."""
    lines = list(file.lines(encoding))
    while lines and not lines[-1].strip():
        lines.pop()
    ids = [parse_reference(line) or "" for line in lines]
    if "" in ids:
        raise CocoError(f"Line {ids.index('') + 1} of {file} is not a verse reference such as MRK 1:1.")
    return english_numbers(ids)


def read_ebible(file: File, ids: Sequence[str], encoding: str) -> Text:
    """A line for each of `ids`. `<range>` says that the verse's text is part of the line before."""
    lines = [line.strip() for line in file.lines(encoding)]
    if len(lines) < len(ids) or any(lines[len(ids) :]):
        raise CocoError(f"{file} has {len(lines):,} lines, but vref.txt has {len(ids):,}.")
    verses: dict[str, str] = {}
    ranges = []
    for row, (verse, line) in enumerate(zip(ids, lines, strict=False)):
        if not verse or line in ("", _RANGE):
            continue
        if lines[row + 1 : row + 2] == [_RANGE]:
            ranges.append(verse)
        else:  # a few English verses are two in Hebrew
            verses[verse] = f"{verses[verse]} {line}" if verse in verses else line
    return Text(list(verses.values()), list(verses)).note_ranges(ranges)
