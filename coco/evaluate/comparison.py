"""Methods and settings side by side: each is trained on the same sentences and asked the same questions."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from coco.corpus.corpus import Corpus
from coco.evaluate.reports import report
from coco.methods import DEFAULT, METHODS, TRANSLATORS, resolve
from coco.methods.training import train
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import reporting
from coco.space.translator import Translator

MODELS = (*METHODS, *TRANSLATORS)

Run = tuple[Any, int, Mapping[str, Any]]  # name, seed, settings


def check_method(method: str) -> str:
    if method not in MODELS:
        raise CocoError(f"There is no method {method!r}. The methods are: {', '.join(MODELS)}.")
    return method


def build(corpus: Corpus, method: str = DEFAULT, seed: int = 0, **settings: Any) -> Translator:
    """`coco.train`, and also the two baselines that have no shared space: "biling" and "c-simple"."""
    if check_method(method) in TRANSLATORS:
        return resolve(TRANSLATORS[method])(corpus, seed=seed, **settings)
    return train(corpus, method, seed, **settings)


def sweep(
    training: Corpus, runs: Mapping[Any, Mapping[str, Any]], seeds: Iterable[int] = (0,), **options: Any
) -> pd.DataFrame:
    """`report(build(training, **settings), **options)` for each of the named `runs`, with each seed.

    The result has the report's columns after run and seed. Runs are independent, and go side by side.
    """
    seeds = list(seeds)
    work = [(name, seed, settings) for name, settings in runs.items() for seed in seeds]
    if not work:
        raise CocoError("A sweep needs at least one run and one seed.")
    with threadpool_limits(1, "blas"):  # else the first run to end would lift the limit for the others
        return pd.concat(spread_map(partial(_run, training, options), work, "Runs"), ignore_index=True)


def _run(training: Corpus, options: Mapping[str, Any], run: Run) -> pd.DataFrame:
    name, seed, settings = run
    with reporting(lambda *_: None):
        table = report(build(training, seed=seed, **settings), **options)
    table.insert(0, "seed", seed)
    table.insert(0, "run", [name] * len(table))
    return table
