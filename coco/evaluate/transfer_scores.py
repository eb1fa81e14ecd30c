"""Cross-lingual classification on labelled documents: train in one edition, score in the others."""

from typing import Any

import numpy as np
import pandas as pd

from coco.classify.model import Classifier
from coco.classify.training import train_classifier
from coco.corpus.corpus import Corpus
from coco.evaluate.labels import documents, genre_passages, parallel_part
from coco.space.space import Space
from coco.space.trained import Editions

_DRAWS = 1000


def train_on(
    base: Corpus | Space, corpus: Corpus, labels: pd.DataFrame, source: str, **settings: Any
) -> Classifier:
    """A classifier on `base`, from the "train" documents in `source` and tuned on its "dev" ones, if any."""
    validation = documents(corpus, labels, source, "dev")
    texts, answers = documents(corpus, labels, source, "train")
    return train_classifier(
        base, texts, answers, source, validation=validation if validation[0] else None, **settings
    )


def transfer(
    model: Classifier, corpus: Corpus, labels: pd.DataFrame, editions: Editions = None, split: str = "test"
) -> pd.DataFrame:
    """Accuracy or, with several labels a document, micro-averaged F1; by default in every target.

    Columns: edition, score, low and high (a 95% bootstrap interval over documents), coverage, items.
    """
    if editions is None:
        editions = [name for name in model.editions if name != model.source] or [model.source]
    rows: list[tuple[Any, ...]] = []
    for name in map(corpus.edition, [editions] if isinstance(editions, str) else editions):
        texts, answers = documents(corpus, labels, name, split)
        if not texts:
            rows.append((name, np.nan, np.nan, np.nan, np.nan, 0))
            continue
        right, total, known = model.outcomes(texts, answers, name).T
        rng = np.random.default_rng(0)
        draws = (rng.integers(len(texts), size=len(texts)) for _ in range(_DRAWS))
        score, *spread = (100 * right[at].sum() / max(total[at].sum(), 1) for at in (slice(None), *draws))
        rows.append((name, score, *np.percentile(spread, [2.5, 97.5]), 100 * known.mean(), len(texts)))
    return pd.DataFrame(rows, columns=["edition", "score", "low", "high", "coverage", "items"])


def genre_classifier(space: Space, source: str, targets: list[str]) -> tuple[Classifier, pd.DataFrame]:
    """The default classifier for the genres of a Bible space's text, and its test scores in each edition."""
    corpus = space.corpus.select([source, *targets])
    labels = genre_passages(corpus)
    model = train_on(parallel_part(corpus, labels), corpus, labels, source)
    return model, transfer(model, corpus, labels, model.editions)
