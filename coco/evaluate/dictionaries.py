"""Dictionaries, as a table with a row a pair: source, word, target, translation.

`source` and `target` name a language, which stands for all its editions, or one edition.
"""

import pandas as pd

from coco.errors import CocoError
from coco.evaluate.scoring import bundled_table

COLUMNS = ["source", "word", "target", "translation"]


def default_dictionary(part: str = "all") -> pd.DataFrame:
    """Model-labelled translations from English into the demo's languages: "dev", "test" or "all" of them."""
    rows = {"dev": slice(0, None, 2), "test": slice(1, None, 2), "all": slice(None)}
    if part not in rows:
        raise CocoError(f"The dictionary's parts are 'dev', 'test' and 'all', not {part!r}.")
    return _from_columns(bundled_table("dictionary.tsv").iloc[rows[part]])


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
