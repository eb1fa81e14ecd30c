"""The sheets of xlsx, xls and ods workbooks, within the stated limits."""

import datetime
import io
import re
import zipfile
from typing import Any

from coco.corpus.formats.files import File, check_unpacked
from coco.plumbing.errors import CocoError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_CELLS = 20_000_000  # that a table may span, beyond a hundred for each byte of its file


def read_sheets(file: File) -> dict[str, list[list[Any]] | None]:
    """Each sheet's rows from the first, with "" for an empty cell. A hidden sheet has None."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with file.open() as stream:
        content = io.BytesIO(stream.read())
    try:
        if zipfile.is_zipfile(content):
            _check_archive(file, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in visible)
        rows = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}
        return {name: rows.get(name) for name in book.sheet_names}
    except (CocoError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file may also cause a panic in Rust, which is no Exception
        raise CocoError(f"{file} is not a readable {file.suffix} workbook: {error}.") from error


def _check_archive(file: File, archive: zipfile.ZipFile) -> None:
    """calamine lays out every cell up to a sheet's farthest, and ends the process if memory runs out."""
    check_unpacked(file, file.size, sum(member.file_size for member in archive.infolist()))
    cells = 0
    for name in archive.namelist():
        if name == "content.xml":
            cells += sum(map(_ods_span, archive.read(name).split(b"<table:table ")))
        elif not re.search(r"(?i)sharedStrings|styles|media/|calcChain", name):
            cells += _xlsx_span(archive.read(name))
    check_cells(file, cells)


def _xlsx_span(sheet: bytes) -> int:
    filled = re.findall(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""", sheet)
    columns = {column.upper() for column, _ in filled}
    widths = (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in columns)
    return max(widths, default=0) * max((int(row) for _, row in filled), default=0)


def _ods_span(sheet: bytes) -> int:
    rows = columns = height = width = 0
    for kind, attributes in re.findall(rb"<table:(?:covered-)?table-(row|cell)\b(?!-)([^>]*)", sheet):
        repeated = re.search(rb"""-repeated\s*=\s*["'](\d+)""", attributes)
        count = int(repeated[1]) if repeated else 1
        rows, columns = (rows + count, 0) if kind == b"row" else (rows, columns + count)
        if b"value" in attributes:
            height, width = rows, max(width, columns)
    return height * width


def check_cells(file: File, count: int) -> None:
    if count > _CELLS + 100 * file.size:
        raise CocoError(f"{file} spans over {_CELLS:,} cells, nearly all empty, which is the limit.")


def as_value(cell: Any) -> Any:
    """A cell with its own type: a whole number as an int, and midnight as a date."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.date() if isinstance(cell, datetime.datetime) and cell.time() == datetime.time() else cell


def as_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it."""
    return cell if isinstance(cell, str) else "" if cell is None else str(as_value(cell))
