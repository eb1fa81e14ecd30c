"""Users' tables (CSV, TSV, xlsx) as text cells, however they were saved."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from coco.corpus.formats.files import MAX_LINE, File, check_encoding, check_unpacked
from coco.corpus.languages import is_language
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_SAMPLE = 200  # rows that show a table's shape
_TITLE_ROWS = 10
_CELLS = 20_000_000  # that a table may span, beyond a hundred for each byte of its file

Row = tuple[int, list[str]]  # its number in the file, and its cells up to the last that has text


class Cells(NamedTuple):
    names: list[str]
    numbers: list[int]  # of the rows, in the file
    columns: list[list[str]]


def read_table(path: str | Path, encoding: str = "utf-8", header: bool = True) -> pd.DataFrame:
    """Every cell as text, "" where empty, indexed by row number. Titles and empty rows are left out.

    Without `header`, the first row is data and the columns are numbered from 0.
    """
    import pandas as pd

    check_encoding(encoding)
    cells = read_cells(File.at(path), encoding, header)
    frame = pd.DataFrame(dict(enumerate(cells.columns)), index=cells.numbers, dtype=object)
    return frame.set_axis(cells.names, axis=1) if header else frame


def read_cells(file: File, encoding: str, header: bool = True) -> Cells:
    if file.suffix in (".xls", ".ods"):
        raise CocoError(f"Save {file} as .xlsx or .csv: Coco does not read {file.suffix} files.")
    workbook = file.suffix in (".xlsx", ".xlsm")
    rows = _workbook_rows(file) if workbook else _text_rows(file, encoding)
    if not rows:
        raise CocoError(f"{file} is empty.")
    rows = rows[_first_row(rows) :]
    names = rows[0][1] if header else []
    if header:
        rows = [row for row in rows if row[1] != names]
    if header and not workbook:  # in a sheet, a stray cell cannot have displaced its neighbours
        for number, cells in rows:
            if len(cells) > len(names):
                raise CocoError(
                    f"Line {number} of {file} has {len(cells)} cells, but its header names {len(names)}. "
                    "Name every column, and put quotation marks around text that holds the separator."
                )
    places = sorted({place for cells in [names, *(row[1] for row in rows)] for place in _filled(cells)})
    _check_cells(file, len(places) * len(rows))
    names = [_cell(names, place) or f"column {place + 1}" for place in places]
    for name, count in Counter(names).items():
        if count > 1:
            raise CocoError(f"{file} has {count} columns called {name!r}. Give each its own name.")
    columns = [[_cell(cells, place) for _, cells in rows] for place in places]
    return Cells(names, [number for number, _ in rows], columns)


def _cell(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _filled(cells: list[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell]


def _tidy(rows: Iterable[Row]) -> list[Row]:
    tidy = []
    for number, cells in rows:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            tidy.append((number, cells))
    return tidy


def _first_row(rows: list[Row]) -> int:
    """Where the table starts: at the first row that spans the columns in regular use, unlike a title."""
    sample = [cells for _, cells in rows[:_SAMPLE]]
    uses = Counter(place for cells in sample for place in _filled(cells))
    needed = {place for place, count in uses.items() if count > len(sample) / 2}
    needed.discard(0)  # a column of IDs often has no heading
    least = 2 if sum(len(_filled(cells)) > 1 for cells in sample) > 1 else 1
    for index, cells in enumerate(sample):
        label = cells[0].endswith(":") or cells[0].startswith("# ")
        if needed.issubset(_filled(cells)) and len(_filled(cells)) >= least and not label:
            return index
        if len(cells) > 2 and sum(map(is_language, cells)) > 1:  # a header with a gap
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
    if width == 1 and file.suffix != ".csv":
        separator = "\t"
    return _tidy(_records(file, lines, separator, width))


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


def _records(file: File, lines: list[str], separator: str, width: int) -> Iterator[Row]:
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
            except csv.Error as error:
                if len(cells) != width and separator != "\t":
                    raise CocoError(
                        f"Line {start + 1} of {file} has a quotation mark that does not close with its cell."
                    ) from error
        yield start + 1, cells
        start += taken


def _workbook_rows(file: File) -> list[Row]:
    """The rows of the sheet that holds the table, or of several sheets with one header."""
    sheets = {name: rows for name, rows in _sheets(file).items() if rows}
    wide = {
        name: rows for name, rows in sheets.items() if sum(len(_filled(cells)) > 1 for _, cells in rows) > 1
    }
    tables = [rows[_first_row(rows) :] for rows in (wide or sheets).values()]
    if any(rows[0][1] != tables[0][0][1] for rows in tables):
        raise CocoError(
            f"{file} has different tables on the sheets {', '.join(wide or sheets)}. "
            "Hide or delete all but one."
        )
    return [row for rows in tables for row in rows]


def _sheets(file: File) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    with file.open() as stream:
        content = io.BytesIO(stream.read())
    try:
        with zipfile.ZipFile(content) as archive:
            check_unpacked(file, file.size, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and other things that we do not read
            sheets = {}
            for sheet in load_workbook(content, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # which some programs state wrongly
                    sheets[sheet.title] = _tidy(_sheet_rows(file, sheet.values))
            return sheets
    except (CocoError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes
        raise CocoError(f"{file} is not a readable .xlsx workbook: {error}.") from error


def _sheet_rows(file: File, values: Iterable[Sequence[object]]) -> Iterator[Row]:
    cells = 0
    for number, row in enumerate(values, 1):
        cells += len(row) or 10
        _check_cells(file, cells)
        yield number, [as_text(value) for value in row]


def _check_cells(file: File, count: int) -> None:
    if count > _CELLS + 100 * file.size:
        raise CocoError(f"{file} spans over {_CELLS:,} cells, nearly all empty, which is the limit.")


def as_text(value: object) -> str:
    """A cell's value as a spreadsheet shows it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
