"""Users' files of labelled and unlabelled texts."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd

from coco.corpus.formats.files import File, check_encoding
from coco.corpus.formats.tables import TABLE_SUFFIXES, read_table
from coco.plumbing.errors import CocoError

_USUAL = {
    "text": ("text", "texts", "sentence", "document", "content", "body", "message"),
    "label": ("label", "labels", "class", "category", "topic", "topics", "tag", "tags"),
}


def read_labelled(
    path: str | Path, text: str | None = None, label: str | None = None, encoding: str = "utf-8"
) -> tuple[list[str], list[str] | list[list[str]]]:
    """The texts and labels of a table. Labels that differ only in letter case are one.

    If any cell has several labels, with `;` or `|` between them, each text gets a list.
    """
    table = read_table(path, encoding)
    texts, cells = table[_column(table, "text", text, path)], table[_column(table, "label", label, path)]
    lists = [[part.strip() for part in re.split("[;|]", cell) if part.strip()] for cell in cells]
    for what, present in ("label", lists), ("text", texts):
        if gaps := [row for row, value in zip(table.index, present, strict=True) if not value]:
            raise CocoError(f"{path} has no {what} in {len(gaps):,} of its rows, first in row {gaps[0]}.")
    spellings: dict[str, str] = {}
    for spelling, _ in Counter(part for given in lists for part in given).most_common():
        spellings.setdefault(spelling.casefold(), spelling)
    lists = [list(dict.fromkeys(spellings[part.casefold()] for part in given)) for given in lists]
    return texts.tolist(), lists if any(len(given) > 1 for given in lists) else [given[0] for given in lists]


def read_texts(
    path: str | Path, text: str | None = None, encoding: str = "utf-8"
) -> tuple[pd.DataFrame, str]:
    """A table and the name of its column of texts. A file that is no table has one text a line."""
    check_encoding(encoding)
    file = File.at(path)
    if file.suffix not in TABLE_SUFFIXES:
        return pd.DataFrame({"text": list(file.lines(encoding))}, dtype=object), "text"
    table = read_table(path, encoding)
    return table, _column(table, "text", text, path)


def beside(table: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns, then those of `Classifier.classify`, renamed where they would clash."""
    table, taken = table.reset_index(drop=True), {str(name).casefold() for name in table}
    for name in predictions.columns.drop("text"):
        free = name
        while free in taken:
            free = f"predicted {free}"
        table[free] = predictions[name]
    return table


def _column(table: pd.DataFrame, role: str, name: str | None, path: str | Path) -> str:
    """The column called `name` in any letter case or, by default, one with a usual name for its `role`."""
    for wanted in [name] if name else _USUAL[role]:
        if found := [column for column in table if column.casefold() == wanted.strip().casefold()]:
            return wanted if wanted in found else found[0]
    listed = ", ".join(repr(column[:30]) for column in table.columns[:20])
    raise CocoError(f"{path} needs a column headed {name or role!r}. Its first row has: {listed}.")
