"""Dictionaries, as a table with a row a pair: source, word, target, translation.

`source` and `target` name a language, which stands for all its editions, or one edition.
"""

import warnings
from pathlib import Path

import pandas as pd

from coco.corpus.formats.files import File
from coco.corpus.formats.pairs import languages_in, read_pairs
from coco.evaluate.scoring import bundled_table, half, user_table
from coco.plumbing.errors import CocoError

COLUMNS = ["source", "word", "target", "translation"]


def default_dictionary(part: str = "test") -> pd.DataFrame:
    """Model-labelled translations from English into the demo's languages: "test", "dev" or "all" of them."""
    words = bundled_table("dictionary.tsv")
    return _from_columns(words[(words.index % 2).isin(half(part))])


def read_dictionary(path: str | Path, source: str | None = None, target: str | None = None) -> pd.DataFrame:
    """Read a dictionary in any of three layouts.

    MUSE's is a .txt file with a word and a translation on each line. A name such as `en-de.txt` gives the
    languages, unless `source` and `target` do. Other lines are left out, with a warning.

    A table has either a column a language, the source first, or
    the columns `edition` (or `language`), `translation`, and one named after the source language.
    """
    file = File.at(path)
    pairs = _from_muse(file, source, target) if file.suffix == ".txt" else _from_table(user_table(path))
    if pairs.empty:
        raise CocoError(f"{file} has no pairs of a word and its translation.")
    return pairs


def _from_muse(file: File, source: str | None, target: str | None) -> pd.DataFrame:
    named = languages_in(file) or (None, None)
    source, target = source or named[0], target or named[1]
    if not source or not target:
        raise CocoError(f"The name of {file} does not give its languages. Name it like en-de.txt.")
    words, translations, broken = read_pairs(file, "utf-8")
    if broken:
        warnings.warn(
            f"{file}: {len(broken):,} of its lines, first line {broken[0]}, are not two words. "
            "They were left out. Put a tab between phrases.",
            stacklevel=3,
        )
    columns = source, words, target, translations
    return _filled(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), dtype=object))


def _from_table(table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename(columns={"edition": "target", "language": "target"})
    if not {"target", "translation"} <= set(table) or len(table.columns) < 3:
        return _from_columns(table)
    if "word" not in table:
        first = table.columns.drop(["target", "translation"])[0]
        table = table.assign(source=first, word=table[first])
    return _filled(table if "source" in table else table.assign(source="eng"))


def _from_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The pairs of a table with a column a language, the source first, and `|` between alternatives."""
    source, *targets = table.columns
    rows = [
        (source, word, target, answer)
        for target in targets
        for word, cell in zip(table[source], table[target], strict=True)
        for answer in cell.split("|")
    ]
    return _filled(pd.DataFrame(rows, columns=COLUMNS))


def _filled(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs[COLUMNS].map(str.strip)
    return pairs[(pairs != "").all(axis=1)].drop_duplicates(ignore_index=True)
