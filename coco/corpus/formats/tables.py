"""Users' tables (CSV, TSV and workbooks) as cells, however they were saved."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from coco.corpus.edition import compose
from coco.corpus.formats.files import MAX_LINE, File, check_encoding
from coco.corpus.formats.workbooks import WORKBOOK_SUFFIXES, as_text, as_value, check_cells, read_sheets
from coco.corpus.languages import is_language
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOK_SUFFIXES)
ROLE = re.compile(
    r"(?i)(?:.*[ _-])?(?:source|src|target|tgt|trg|original|translation|draft|revision)(?:[ _-].*|\d*)"
)
_SAMPLE = 200  # rows that show a table's shape
_TITLE_ROWS = 10


class Row(NamedTuple):
    number: int  # in the file
    cells: list[str]  # without spaces around them, up to the last that has text
    given: list[Any]  # as they came; none at all where a quotation mark does not close


class Cells(NamedTuple):
    names: list[str]
    numbers: list[int]  # of the rows, in the file
    columns: list[list[Any]]
    outside: list[str]  # the other sheets, and the lines above the table
    broken: dict[int, str]  # what is wrong with each row that was left out


def read_table(
    path: str | Path, encoding: str = "utf-8", header: bool = True, verbatim: bool = False
) -> pd.DataFrame:
    """Every cell as text, "" where empty, indexed by row number. Titles and empty rows are left out.

    Without `header`, the first row is data and the columns are numbered from 0. With `verbatim`, every row
    under the header stays as it came, and a workbook's numbers and dates keep their types.
    """
    import pandas as pd

    check_encoding(encoding)
    cells = read_cells(file := File.at(path), encoding, header, verbatim)
    refuse_broken(file, cells.broken)
    columns = (
        cells.columns if verbatim else [[compose(str(file), cell) for cell in own] for own in cells.columns]
    )
    frame = pd.DataFrame(dict(enumerate(columns)), index=cells.numbers, dtype=object)
    return frame.set_axis([compose(str(file), name) for name in cells.names], axis=1) if header else frame


def refuse_broken(file: File, broken: dict[int, str]) -> None:
    for number, fault in broken.items():
        raise CocoError(f"Line {number} of {file} {fault}.")


def is_heading(cell: str) -> bool:
    """Whether a cell names a column of text: by its language, or by a role such as "source"."""
    return len(cell) < 40 and (is_language(cell) or bool(ROLE.fullmatch(cell) and cell.count(" ") < 2))


def read_cells(file: File, encoding: str, header: bool = True, verbatim: bool = False) -> Cells:
    workbook = file.suffix in WORKBOOK_SUFFIXES
    everything, outside = _workbook_rows(file) if workbook else (_text_rows(file, encoding), [])
    broken = {
        row.number: "has a quotation mark that does not close with its cell"
        for row in everything
        if not row.given
    }
    rows = [row for row in everything if row.cells]
    if not rows:
        refuse_broken(file, broken)
        raise CocoError(f"{file} is empty.")
    start = _first_row(rows)
    outside += [f"line {row.number}" for row in rows[:start]]
    first = rows[start]
    names = first.cells if header else []
    if verbatim:
        rows = everything[everything.index(first) + header :]
        while len(first.cells) > 1 and rows and not rows[-1].cells:
            rows.pop()
    else:
        rows = [row for row in rows[start:] if row.cells != names]
    if not workbook:  # in a sheet, a stray cell cannot have displaced its neighbours
        width = len(first.given) if header else Counter(len(row.given) for row in rows).most_common(1)[0][0]
        advice = "Name every column, and put quotation marks around text that holds the separator"
        wide = (row for row in rows if len(row.cells) > width and (header or width > 1))
        broken |= {row.number: f"has {len(row.cells)} cells, not {width}. {advice}" for row in wide}
        rows = [row for row in rows if row.number not in broken]
    places = sorted({place for cells in [names, *(row.cells for row in rows)] for place in _filled(cells)})
    check_cells(file, len(places) * len(rows))
    names = [_cell(names, place) or f"column {place + 1}" for place in places]
    for name, count in Counter(names).items():
        if count > 1:
            raise CocoError(f"{file} has {count} columns called {name!r}. Give each its own name.")
    columns = [
        [as_value(_cell(row.given, place)) if verbatim else _cell(row.cells, place) for row in rows]
        for place in places
    ]
    return Cells(names, [row.number for row in rows], columns, outside, broken)


def _cell(cells: list[Any], place: int) -> Any:
    return cells[place] if place < len(cells) else ""


def _filled(cells: list[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell]


def _rows(given: Iterable[tuple[int, list[Any]]]) -> list[Row]:
    rows = []
    for number, values in given:
        cells = [as_text(value).strip() for value in values]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(Row(number, cells, values))
    return rows


def _first_row(rows: list[Row]) -> int:
    """Where the table starts: at the first row that spans the columns in regular use, unlike a title."""
    sample = [row.cells for row in rows[:_SAMPLE]]
    uses = Counter(place for cells in sample for place in _filled(cells))
    needed = {place for place, count in uses.items() if count > len(sample) / 2}
    needed.discard(0)  # a column of IDs often has no heading
    least = 2 if sum(len(_filled(cells)) > 1 for cells in sample) > 1 else 1
    for index, cells in enumerate(sample):
        if cells[0].endswith(":") or cells[0].startswith("# "):
            continue
        if needed.issubset(_filled(cells)) and len(_filled(cells)) >= least:
            return index
        # A header may leave columns unnamed. Unlike a title, it has several and stands right on the data.
        following = rows[min(index + 1, len(rows) - 1)]
        words = len(_filled(cells)) > 1 and not any(character.isdigit() for character in "".join(cells))
        on_data = following.number == rows[index].number + 1 and needed.issubset(_filled(following.cells))
        if sum(map(is_heading, cells)) > 1 or (
            words and on_data and sum(map(is_heading, following.cells)) < 2
        ):
            return index
    return 0


def _text_rows(file: File, encoding: str) -> list[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = [line.replace("\r", " ") for line in file.lines(encoding)]
    _blank_markdown(lines)
    candidates = "\t,;|" if file.suffix != ".csv" else ",;\t|"
    if lines and (stated := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):
        candidates, lines[0] = stated[1], ""
    separator, width = _shape(lines, candidates)
    first, *rest = list(islice(filter(str.strip, lines), _SAMPLE)) or [""]
    if separator == "," and re.fullmatch(r'"?\w+"?\s*', first) and not re.search(r",(?! )", "".join(rest)):
        width = 1  # one heading over prose
    if width == 1:
        separator = "\t" if file.suffix != ".csv" else "\0"
    return _rows(_records(lines, separator, width))


def _blank_markdown(lines: list[str]) -> None:
    """Blank the code fence around a table that was copied from a page, and the rule under its header."""
    last = next((index for index in reversed(range(len(lines))) if lines[index].strip()), 0)
    for index, line in enumerate(lines[:_TITLE_ROWS]):
        if re.fullmatch(r"(?:```|~~~) ?\w*", line.strip()) and lines[last].strip() in ("```", "~~~"):
            lines[index] = lines[last] = ""
        elif "|" in line and "---" in line and not line.strip("|-: "):
            lines[index] = ""


def _shape(lines: list[str], candidates: str) -> tuple[str, int]:
    """The separator that cuts most rows into equally many cells, and how many that is."""
    sample = "\n".join(islice(filter(str.strip, lines), _SAMPLE))
    outside = re.sub(r'(?m)(?:^|(?<=[,;|\t])) *"(?:[^"\t]|"")*+"(?= *(?:[,;|\t]|$))', "x", sample).split("\n")

    def shape(separator: str) -> tuple[float, str, int]:
        # Prose has a space after each comma, and a table seldom has.
        prose = separator != "\t" and sample.count(f"{separator} ") > sample.count(separator) / 2
        widths = Counter(line.count(separator) + 1 for line in outside if separator in line)
        width, count = widths.most_common(1)[0] if widths else (1, 0)
        enough = widths.total() >= len(outside) / 2 or (count > 1 and not prose)
        return (count - prose / 2, separator, width) if enough else (0, candidates[0], 1)

    return max(map(shape, candidates), key=lambda found: found[0])[1:]


def _records(lines: list[str], separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Cut lines into cells. A quotation mark that is part of the text never swallows the next rows."""
    start = 0
    while start < len(lines):
        cells, taken = lines[start].split(separator), 1
        if any(cell.lstrip(" ").startswith('"') for cell in cells):
            rest = (lines[index] + "\n" for index in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
            try:
                quoted = next(reader)
                tabbed = [cell for cell in quoted if "\t" in cell and separator == "\t"]
                if not any("\n" in cell or len(quoted) != width for cell in tabbed):
                    cells, taken = quoted, reader.line_num
            except csv.Error:
                if len(cells) != width and separator != "\t":
                    cells = []
        yield start + 1, cells
        start += taken


def _workbook_rows(file: File) -> tuple[list[Row], list[str]]:
    """The rows of the sheet that holds the table, or of several sheets with one header, and the others."""
    given = read_sheets(file)
    sheets = {name: _rows(enumerate(values or [], 1)) for name, values in given.items()}
    filled = {name: own for name, rows in sheets.items() if (own := [row for row in rows if row.cells])}
    wide = {
        name: rows for name, rows in filled.items() if sum(len(_filled(row.cells)) > 1 for row in rows) > 1
    }
    headers = {name: rows[_first_row(rows)] for name, rows in (wide or filled).items()}
    if len({tuple(row.cells) for row in headers.values()}) > 1:
        raise CocoError(
            f"{file} has different tables on the sheets {', '.join(headers)}. Hide or delete all but one."
        )
    later = [row for name in list(headers)[1:] for row in sheets[name][headers[name].number :]]
    others = [f"the sheet {name}" for name in given if name not in headers and given[name] != []]
    return sheets[next(iter(headers))] + later if headers else [], others
