"""What the evaluations share: which editions to score, words as tokens, and how sure a mean is."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from coco.corpus.corpus import Corpus
from coco.corpus.languages import WORLD_ENGLISH, default_edition, language_of
from coco.corpus.tokenizer import BREAK
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError
from coco.plumbing.paths import bundled
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator


def bundled_table(name: str) -> pd.DataFrame:
    return pd.read_csv(bundled("data") / name, sep="\t", dtype=str, keep_default_na=False)


def user_table(path: str | Path) -> pd.DataFrame:
    """A user's table of text, with its headers in lower case."""
    from coco.corpus.formats.tables import read_table

    table = read_table(path).rename(columns=lambda name: str(name).strip().lower())
    if table.columns.has_duplicates:
        raise CocoError(f"{path} has two columns called {table.columns[table.columns.duplicated()][0]!r}.")
    return table


def source_edition(corpus: Corpus, source: str | None = None, prefer: Sequence[str] = WORLD_ENGLISH) -> str:
    """`source` in full; by default the preferred English edition or, without English, the first edition."""
    return corpus.edition(source) if source else default_edition(corpus.editions, prefer)


def target_editions(corpus: Corpus, source: str, editions: Editions) -> list[str]:
    """`editions` in full; by default those in another language than `source` or, failing that, all others."""
    if editions is None:
        targets = foreign([name for name in corpus.editions if name != source], source)
    else:
        named = map(corpus.edition, [editions] if isinstance(editions, str) else editions)
        targets = [name for name in dict.fromkeys(named) if name != source]
    if not targets:
        raise CocoError(f"Choose at least one edition besides {source}.")
    return targets


def foreign(editions: Iterable[str], source: str) -> list[str]:
    """The editions that count in an overall score: those in another language than `source`, if any is."""
    listed = list(editions)
    return [name for name in listed if language_of(name) != language_of(source)] or listed


def half(part: str) -> tuple[int, ...]:
    """Which of two halves, 0 for development and 1 for testing, `part` stands for."""
    halves = {"dev": (0,), "test": (1,), "all": (0, 1)}
    if part not in halves:
        raise CocoError(f"The parts are 'dev', 'test' and 'all', not {part!r}.")
    return halves[part]


def as_tokens(corpus: Corpus, edition: str, words: Iterable[str]) -> list[str]:
    """Each word as the edition's tokeniser writes it. A phrase keeps spaces between its tokens."""
    tokens = corpus[edition].tokenizer.batch([word.replace(BREAK, " ") for word in words])
    return [word.strip() for word in " ".join(tokens).split(BREAK)[:-1]]


def across[P, R](
    model: Translator,
    source: str,
    targets: list[str],
    prepare: Callable[[Space], P],
    score: Callable[[Space, P, str], R],
    label: str,
) -> list[R]:
    """`score(space, prepare(space), edition)` for each target, in the space that it shares with `source`.

    A model that is one space is prepared once. BILING has a space, and so a preparation, for each target.
    """
    prepared = prepare(model) if isinstance(model, Space) else None
    return list(spread_map(partial(_score_one, model, source, prepare, score, prepared), targets, label))


def _score_one[P, R](
    model: Translator,
    source: str,
    prepare: Callable[[Space], P],
    score: Callable[[Space, P, str], R],
    prepared: P | None,
    edition: str,
) -> R:
    space = shared_space(model, source, edition)
    return score(space, prepare(space) if prepared is None else prepared, edition)


def shared_space(model: Translator, source: str, target: str) -> Space:
    space = model.between(source, target)
    if space is None:
        raise CocoError(
            f"{model.method} has no vectors, so it is scored on round trips and translation only."
        )
    return space


def spaced(count: int, limit: int) -> np.ndarray:
    """Up to `limit` evenly spaced positions among `count`."""
    return np.arange(min(count, limit)) * max(count, limit) // limit


def percent(hits: ArrayLike) -> float:
    """The share of true values; NaN if there are no values."""
    return 100 * float(np.mean(np.asarray(hits))) if np.size(hits) else float("nan")


def interval(values: ArrayLike, seed: int = 0) -> tuple[float, float]:
    """A 95% bootstrap interval for the mean of `values`. Missing values are left out; one value gives NaN.

    >>> evaluate.interval([80, 80, 80])
    (80.0, 80.0)
    """
    known = np.asarray(values, float)
    return bootstrap(np.mean, known[~np.isnan(known)], seed=seed)


def bootstrap(statistic: Callable, *samples: np.ndarray, seed: int = 0) -> tuple[float, float]:
    """A 95% interval for `statistic(*samples, axis)`, from 1,000 draws of the samples' paired entries."""
    from scipy import stats

    if len(samples[0]) < 2:
        return float("nan"), float("nan")
    low, high = stats.bootstrap(
        samples, statistic, n_resamples=1000, batch=100, paired=True, method="percentile", random_state=seed
    ).confidence_interval
    return float(low), float(high)
