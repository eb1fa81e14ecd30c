"""Word similarity: do cosines rank pairs of words as people do?"""

from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from coco.corpus.formats.files import File
from coco.corpus.languages import language_of
from coco.evaluate.scoring import as_tokens, bootstrap, percent, shared_space, source_edition
from coco.plumbing.errors import CocoError
from coco.space.meaning import meaning_rows, meaning_vectors
from coco.space.translator import Translator

# WordSim-353 (Finkelstein et al. 2002) and SimLex-999 (Hill et al. 2015), as gensim ships them.
_SHIPPED = ("wordsim353.tsv", "simlex999.txt")


def similarity(
    model: Translator,
    files: str | Path | Iterable[str | Path] | None = None,
    source: str | None = None,
    target: str | None = None,
) -> pd.DataFrame:
    """Spearman's correlation × 100 over the pairs that the model has; by default WordSim-353 and SimLex-999.

    A file's rows are two words and a rating. The second word is looked up in `target`, if that is given.
    Columns: measure (the file's name), score, low and high (95% bootstrap interval), coverage, items.
    """
    source = source_edition(model.corpus, source)
    target = model.corpus.edition(target or source)
    if files is None:
        if {language_of(source), language_of(target)} != {"eng"}:
            raise CocoError("The bundled similarity ratings are English. Give a file for other languages.")
        files = [
            str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")) for name in _SHIPPED
        ]
    space, found = shared_space(model, source, target), []
    for path in [files] if isinstance(files, str | Path) else files:
        file = File.at(path)
        firsts, seconds, ratings = _read_ratings(file)
        left, right = meaning_vectors(space, source), meaning_vectors(space, target)
        one = meaning_rows(space, as_tokens(space.corpus, source, firsts), source)
        other = meaning_rows(space, as_tokens(space.corpus, target, seconds), target)
        known = (one >= 0) & (other >= 0)
        cosines = (left.vectors(one[known]) * right.vectors(other[known])).sum(axis=1)
        found.append((file.stem, *_spearman(cosines, ratings[known]), percent(known), len(known)))
    return pd.DataFrame(found, columns=["measure", "score", "low", "high", "coverage", "items"])


def _read_ratings(file: File) -> tuple[list[str], list[str], np.ndarray]:
    """Rows before the first rating are titles or a header."""
    if file.suffix in (".csv", ".xlsx"):
        from coco.corpus.formats.tables import read_table

        table = read_table(str(file), header=False)
    else:
        lines = [line.split("\t" if "\t" in line else None) for line in file.lines("utf-8")]
        table = pd.DataFrame([[*cells, "", "", ""][:3] for cells in lines], range(1, len(lines) + 1))
    table = table.reindex(columns=range(3)).fillna("").astype(str)
    table = table[(table != "").any(axis=1) & ~table[0].str.startswith("#")]
    ratings = pd.to_numeric(table[2].str.replace(",", "."), errors="coerce").astype(float)
    rated = np.isfinite(ratings)
    if not rated.any():
        raise CocoError(f"{file} has no rows of two words and a rating.")
    if (unrated := rated.cummax() & ~rated).any():
        raise CocoError(f"Row {unrated.idxmax()} of {file} is not two words and a rating.")
    return table[0][rated].tolist(), table[1][rated].tolist(), ratings[rated].to_numpy()


def _spearman(cosines: np.ndarray, ratings: np.ndarray) -> tuple[float, float, float]:
    """The correlation and its bootstrap interval."""
    if len(set(cosines)) < 3 or len(set(ratings)) < 2:
        return np.nan, np.nan, np.nan
    return float(_rank_correlation(cosines, ratings)), *bootstrap(_rank_correlation, cosines, ratings)


def _rank_correlation(first: np.ndarray, second: np.ndarray, axis: int = -1) -> np.ndarray:
    """Spearman's × 100 along an axis, which SciPy's cannot do. It is 0 where one side is constant."""
    x, y = (rankdata(values, axis=axis) - (values.shape[axis] + 1) / 2 for values in (first, second))
    return 100 * (x * y).sum(axis) / np.maximum(np.sqrt((x * x).sum(axis) * (y * y).sum(axis)), 1e-9)
