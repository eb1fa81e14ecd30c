"""Tables as CSV, TSV or xlsx, in which users' text never becomes a formula."""

import io
import math
import re
from datetime import datetime, time
from pathlib import Path

import numpy as np
import pandas as pd

from coco.plumbing.atomic import new_file
from coco.plumbing.errors import CocoError

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
_NUMBER = re.compile(r"\s*[+-](\d+([.,]\d+)*|\.\d+)([eE][+-]?\d+)?%?\s*", re.ASCII)


def table_bytes(frame: pd.DataFrame, suffix: str = ".csv") -> bytes:
    """The file's content for `suffix`: ".csv", ".tsv" or ".xlsx"."""
    if suffix == ".xlsx":
        return _xlsx(frame)
    if suffix not in (".csv", ".tsv"):
        raise CocoError(f"A table is saved as .csv, .tsv or .xlsx, not as {suffix or 'a bare name'}.")
    safe = frame.rename(columns=_defuse)
    for place, kind in enumerate(frame.dtypes):
        if kind.kind not in "iufb":
            values = (_defuse(_plain(value)) for value in frame.iloc[:, place])
            safe.isetitem(place, np.fromiter(values, object, len(frame)))
    # The byte-order mark is what makes Excel read UTF-8.
    return safe.to_csv(index=False, sep="," if suffix == ".csv" else "\t").encode("utf-8-sig")


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    content = table_bytes(frame, Path(path).suffix.lower())
    with new_file(path) as new:
        new.write_bytes(content)


def _plain(value: object) -> object:
    """A value as a cell holds it: text, a number, a date or None."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | tuple | set | np.ndarray):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return None
    if isinstance(value, datetime):
        if value.tzinfo:  # spreadsheets know no time zones
            return value.isoformat(" ")
        return value.date() if value.time() == time() else value
    if isinstance(value, float | np.floating):  # through text, so that a float32's 0.95 stays 0.95
        return float(str(value)) if math.isfinite(value) else str(value)
    return value.item() if isinstance(value, np.generic) else value


def _defuse(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run. A signed number is harmless."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs and not _NUMBER.fullmatch(str(value)) else value


def _xlsx(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    for size, limit, unit in zip(frame.shape, (_XLSX_ROWS, _XLSX_COLUMNS), ("rows", "columns"), strict=True):
        if size > limit:
            raise CocoError(f"An xlsx sheet holds {limit:,} {unit} and this table has {size:,}. Use .csv.")
    columns = [[name, *map(_plain, values.array)] for name, values in frame.items()]
    for column in columns:
        for row, value in enumerate(column):
            if isinstance(value, str) and len(value) > _XLSX_CHARACTERS:
                raise CocoError(
                    f"An xlsx cell holds {_XLSX_CHARACTERS:,} characters, and row {row:,} of the column "
                    f"{column[0]!r} has {len(value):,}. Use .csv."
                )
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        return text

    for values in zip(*columns, strict=True):
        sheet.append([cell(value) for value in values])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
