import datetime
import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from rich.cells import cell_len

import coco
from coco.cli.output import show
from coco.plumbing.spreadsheet import table_bytes
from coco.space.export import _as_text

FRAME = pd.DataFrame(
    {
        "=text": ["-5", "=1+1", "-2+3"],
        "count": pd.array([1800, None, -5], "Int64"),
        "share": np.array([0.95, -0.5, np.nan], np.float32),
        "day": pd.to_datetime(["2024-03-01 00:00", "2024-03-01 10:30", None]),
        "mixed": [-5, True, ["a", "b"]],
    }
)


def test_vectors_are_printed_as_python_prints_them():
    vectors = np.random.default_rng(0).uniform(-1, 1, (600, 5)).astype(np.float32)
    vectors[0] = 0, 1, -1, 1e-6, 1e-9
    expected = [" ".join(f"{number:.6f}" for number in row).encode() for row in vectors]
    assert list(_as_text(vectors, " ")) == expected


def test_csv_keeps_numbers_and_dates_and_defuses_formulas():
    assert table_bytes(FRAME).decode("utf-8-sig").splitlines() == [
        "'=text,count,share,day,mixed",
        "-5,1800,0.95,2024-03-01,-5",
        "'=1+1,,-0.5,2024-03-01 10:30:00,True",
        '\'-2+3,-5,,,"a, b"',
    ]


def test_xlsx_cells_keep_their_types():
    sheet = load_workbook(io.BytesIO(table_bytes(FRAME, ".xlsx"))).active
    assert [cell.value for cell in sheet[2]] == ["-5", 1800, 0.95, datetime.datetime(2024, 3, 1), -5]
    assert sheet["D2"].number_format == "yyyy-mm-dd"
    assert (sheet["A3"].data_type, sheet["B3"].value, sheet["E3"].value) == ("s", None, True)


def test_a_text_too_long_for_xlsx_is_refused_and_fits_in_csv():
    frame = pd.DataFrame({"text": ["a" * 32_767, "b" * 32_768]})
    with pytest.raises(coco.CocoError, match=r"row 2 of the column 'text' has 32,768\. Use \.csv"):
        table_bytes(frame, ".xlsx")
    assert b"b" * 32_768 in table_bytes(frame)


def test_terminal_columns_line_up_after_wide_and_combining_characters(capsys):
    show(pd.DataFrame({"word": ["水", "น้ำ", "water\x1b"], "mark": "|"}))
    lines = capsys.readouterr().out.splitlines()[1:]
    assert {cell_len(line) for line in lines} == {9}
