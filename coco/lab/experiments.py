"""The notebooks' text and tasks, and their sweeps summed up in the shape of the paper's tables."""

from typing import Any

import pandas as pd

import coco
from coco import evaluate
from coco.lab.figures import with_range

# What the paper's columns are called in a report.
_NAMES = {"accuracy": "classification", "wordsim353": "similarity"}


def read(source: str, editions: list[str] | None, small: bool = False) -> coco.Corpus:
    """The corpus; if `small`, about 800 of its sentences."""
    corpus = coco.read_corpus(source, editions)
    return corpus.keep(corpus.ids[:: max(1, len(corpus) // 800)]) if small else corpus


def glimpse(corpus: coco.Corpus) -> pd.DataFrame:
    """Three short sentences in the first edition and the last two."""
    editions = list(dict.fromkeys([corpus.editions[0], *corpus.editions[-2:]]))
    rows = abs(corpus[editions[0]].lengths - 7).argsort(kind="stable")[:3]
    ids = [corpus.ids[row] for row in rows]
    return pd.DataFrame({name: [corpus.text(name, sentence) for sentence in ids] for name in editions}, ids)


def materials(
    corpus: coco.Corpus, dictionary: str | None, labels: str | None, oracles: list[str] | None
) -> tuple[coco.Corpus, dict[str, Any]]:
    """The training text for the high-resource tasks, and the rest as options for `evaluate.sweep`."""
    table = (
        evaluate.read_labels(labels)
        if labels
        else evaluate.genre_passages(corpus)
        if evaluate.is_bible(corpus)
        else None
    )
    if oracles is None:
        try:
            oracles = list(map(str, evaluate.fetch_oracles(corpus)))
        except coco.CocoError as error:
            print(f"QVEC is left out, as its oracles could not be had. {error}")
            oracles = []
    # Labelled training documents stay out too, if the labels set some text aside as parallel.
    held = (
        ["dev", "test", "train"] if table is not None and "parallel" in set(table.split) else ["dev", "test"]
    )
    training, _ = evaluate.split(corpus, including=() if table is None else table.id[table.split.isin(held)])
    words = evaluate.read_dictionary(dictionary) if dictionary else None
    return training, {"corpus": corpus, "dictionary": words, "labels": table, "oracles": oracles}


def by_seed(results: pd.DataFrame, field: str = "score") -> pd.DataFrame:
    """A sweep's `field`, with a row for each run and seed and a column for each measure."""
    names = results.measure.where(results.measure != "precision", results.task).replace(_NAMES)
    table = results.assign(measure=names).groupby(["run", "seed", "measure"], sort=False)[field].first()
    return table.unstack().reindex(table.index.droplevel("measure").unique()).rename_axis(columns=None)


def summary(results: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """Runs × (field, measure). With several seeds, low and high are their range, not a bootstrap interval."""
    for note, skipped in results[results.note != ""].groupby("note"):
        print(f"No {' or '.join(skipped.task.unique())} score: {note}")
    fields = ["score", "low", "high", "median", "chance", "coverage"]
    runs = {
        name: by_seed(results, name).reindex(columns=measures).groupby("run", sort=False) for name in fields
    }
    table = {name: values.mean() for name, values in runs.items()}
    if results.seed.nunique() > 1:
        table |= {"low": runs["score"].min(), "high": runs["score"].max()}
    return pd.concat(table, axis=1).rename_axis(None)


def ranges(table: pd.DataFrame) -> pd.DataFrame:
    """A summary's scores as text, each with its low and high."""
    return pd.DataFrame({name: with_range(*spread(table, name)) for name in table.score})


def spread(table: pd.DataFrame, measure: str) -> tuple[pd.Series, pd.Series, pd.Series]:
    """A summary's score, low and high for one measure."""
    return table.score[measure], table.low[measure], table.high[measure]
