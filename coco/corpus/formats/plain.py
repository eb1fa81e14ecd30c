"""Text files with a sentence a line: aligned by position, by an ID on the line, or by eBible's `vref.txt`."""

import re
from collections.abc import Sequence

from coco.corpus.files import File
from coco.corpus.formats.source import Text
from coco.corpus.verses import parse_reference
from coco.corpus.versification import english_numbers
from coco.errors import CocoError

_KEYED = re.compile(r"\s*(?:\"?([0-9]{8})(?:\.0)?\"?(?:[\s,;]|$)|((?:\w{3} )?[\w.:-]{0,40}[0-9]) *\t)")
_TITLE_LINES = 5
_RANGE = "<range>"


def looks_keyed(head: str) -> bool:
    """Whether a file that starts so has an ID before the text of its lines."""
    lines = [line for line in head.split("\n")[:200] if line.strip() and not line.lstrip().startswith("#")]
    return (
        bool(re.match(r'"?# *language_name:', head))
        or sum(bool(_KEYED.match(line)) for line in lines) > len(lines) / 2
    )


def read_aligned(file: File, encoding: str) -> Text:
    return Text(file.lines(encoding))


def read_keyed(file: File, encoding: str) -> Text:
    """The Parallel Bible Corpus format: `#` comments, then an ID, a tab and the text on each line."""
    ids, sentences, title = [], [], []
    for number, line in enumerate(file.lines(encoding), 1):
        if match := _KEYED.match(line):
            ids.append(match[1] or parse_reference(match[2]) or match[2])
            sentences.append(line[match.end() :])
        elif any(map(str.isalnum, line)) and not line.lstrip(' "').startswith("#"):
            title.append(f"line {number}")
            if ids or len(title) > _TITLE_LINES:
                raise CocoError(f"Line {number} of {file} does not start with an ID and a tab.")
    if sentences[1:] and all("\t" in sentence.strip() for sentence in sentences):
        raise CocoError(f"{file} has several columns, so it needs a header row that names their languages.")
    return Text(sentences, ids).note("not read", f"Without an ID in {file}", title)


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
