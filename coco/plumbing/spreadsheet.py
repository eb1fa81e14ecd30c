"""Tables as CSV, TSV or xlsx, in which users' text never becomes a formula."""

import io
from pathlib import Path

import pandas as pd

from coco.plumbing.atomic import new_file
from coco.plumbing.errors import CocoError

_XLSX_ROWS = 1_048_575


def table_bytes(frame: pd.DataFrame, suffix: str = ".csv") -> bytes:
    """The file's content for `suffix`: ".csv", ".tsv" or ".xlsx"."""
    if suffix == ".xlsx":
        return _xlsx(frame)
    if suffix not in (".csv", ".tsv"):
        raise CocoError(f"A table is saved as .csv, .tsv or .xlsx, not as {suffix or 'a bare name'}.")
    safe = frame.map(_defuse).rename(columns=_defuse)
    # The byte-order mark is what makes Excel read UTF-8.
    return safe.to_csv(index=False, sep="," if suffix == ".csv" else "\t").encode("utf-8-sig")


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    content = table_bytes(frame, Path(path).suffix.lower())
    with new_file(path) as new:
        new.write_bytes(content)


def _defuse(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run."""
    return (
        f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
    )


def _xlsx(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) > _XLSX_ROWS:
        raise CocoError(
            f"An xlsx sheet holds {_XLSX_ROWS:,} rows and this table has {len(frame):,}. Use .csv."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        return text

    for row in [frame.columns, *frame.itertuples(index=False)]:
        sheet.append([cell(value) for value in row])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
