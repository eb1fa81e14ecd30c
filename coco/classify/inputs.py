"""Users' files of labelled and unlabelled texts."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from coco.corpus.formats.files import File, check_encoding
from coco.corpus.formats.tables import TABLE_SUFFIXES, read_table
from coco.corpus.formats.workbooks import WORKBOOK_SUFFIXES
from coco.plumbing.errors import CocoError

_TEXT_NAMES = ("text", "texts", "sentence", "document", "content", "body", "message")
_LABEL_NAMES = ("label", "labels", "class", "category", "topic", "topics", "tag", "tags")
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,7})\.[0-9]{0,6}[1-9]")


def read_labelled(
    path: str | Path, text: str | None = None, label: str | None = None, encoding: str = "utf-8"
) -> tuple[list[str], list[str] | list[list[str]]]:
    """The texts and labels of a table, from the columns `text` and `label` or else the likeliest.

    Labels that differ only in letter case are one. If any cell has several labels, with `;` or `|` between
    them, each text gets a list.
    """
    table = read_table(path, encoding)
    text = _text_column(table, text, path, skip=label)
    cells = table[_label_column(table.drop(columns=text), label, path)]
    lists = [[part.strip() for part in re.split("[;|]", cell) if part.strip()] for cell in cells]
    for what, present in ("label", lists), ("text", table[text]):
        if gaps := [row for row, value in zip(table.index, present, strict=True) if not value]:
            raise CocoError(f"{path} has no {what} in {len(gaps):,} of its rows, first in row {gaps[0]}.")
    spellings: dict[str, str] = {}
    for spelling, _ in Counter(part for given in lists for part in given).most_common():
        spellings.setdefault(spelling.casefold(), spelling)
    lists = [list(dict.fromkeys(spellings[part.casefold()] for part in given)) for given in lists]
    several = any(len(given) > 1 for given in lists)
    return table[text].tolist(), lists if several else [given[0] for given in lists]


def read_texts(
    path: str | Path, text: str | None = None, encoding: str = "utf-8"
) -> tuple[pd.DataFrame, str]:
    """A table as it was saved, empty rows and all, and the name of its column of texts.

    That is `text`, or else the likeliest. A file that is no table has one text a line.
    """
    check_encoding(encoding)
    file = File.at(path)
    if file.suffix not in TABLE_SUFFIXES:
        return pd.DataFrame({"text": list(file.lines(encoding))}, dtype=object), "text"
    table = read_table(path, encoding, verbatim=True)
    column = _text_column(table, text, path)
    if file.suffix not in WORKBOOK_SUFFIXES:
        for name in table.columns.drop(column):
            table[name] = _numbers(table[name])
    table[column] = table[column].map(str)
    return table, column


def beside(table: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns, then those of `results` but for "text", renamed where they would clash."""
    taken, names = {str(name).casefold() for name in table}, {}
    for name in results.columns.drop("text", errors="ignore"):
        names[name] = name
        while names[name] in taken:
            names[name] = f"predicted {names[name]}"
    return pd.concat([table.reset_index(drop=True), results[list(names)].rename(columns=names)], axis=1)


def _numbers(cells: pd.Series) -> pd.Series:
    """A column of text as numbers, if each of them is written back exactly as it stands: -5, but not 007."""

    def number(cell: str) -> Any:
        return cell and (float(cell) if "." in cell else int(cell))

    if all(not cell or (_NUMBER.fullmatch(cell) and str(number(cell)) == cell) for cell in cells):
        return pd.Series(list(map(number, cells)), cells.index, object)
    return cells


def _text_column(table: pd.DataFrame, name: str | None, path: str | Path, skip: str | None = None) -> str:
    """The column `name`, or one with a usual name, or else the one with the most letters in its cells."""
    if name:
        return _named(table, name, path)
    columns = [column for column in table if column != skip] or list(table)

    def letters(column: str) -> int:
        return sum(sum(map(str.isalpha, str(cell))) for cell in table[column].head(1000).unique())

    return _usual(columns, _TEXT_NAMES) or max(columns, key=letters)


def _label_column(table: pd.DataFrame, name: str | None, path: str | Path) -> str:
    """The column `name`, or one with a usual name, or else the only one whose values repeat."""
    if name:
        return _named(table, name, path)
    if usual := _usual(list(table), _LABEL_NAMES):
        return usual
    likely = [column for column in table if 1 < table[column].nunique() < len(table)] or list(table)
    if len(likely) != 1:
        choices = f" Choose one of: {_listed(likely)}." if likely else ""
        raise CocoError(f"It is not clear which column of {path} holds the labels.{choices}")
    return likely[0]


def _usual(columns: list[str], names: tuple[str, ...]) -> str | None:
    return next((column for name in names for column in columns if column.strip().casefold() == name), None)


def _named(table: pd.DataFrame, name: str, path: str | Path) -> str:
    found = name if name in table else _usual(list(table), (name.strip().casefold(),))
    if found is None:
        raise CocoError(f"{path} needs a column headed {name!r}. It has: {_listed(list(table))}.")
    return found


def _listed(columns: list[str]) -> str:
    return ", ".join(repr(column[:30]) for column in columns[:20])
