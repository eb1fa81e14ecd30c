"""Sentiment: classifiers fitted on English sentence vectors, and tested on the other editions."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC

from coco.classify.scores import ratio, tally
from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_of
from coco.evaluate.held_out import in_part, tested_editions, translated
from coco.evaluate.scoring import across, percent, source_edition, spaced
from coco.evaluate.splitting import unseen
from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator

_FOLDS = 5
_GRID = {"C": [0.01, 0.1, 1, 10]}
_FITTED = 8000  # training sentences at most; the paper has 6,458
_POLAR = 0.05  # VADER's own threshold on its compound score


def silver_labels(texts: Iterable[str]) -> pd.DataFrame:
    """VADER's verdict on English texts: the columns positive and negative, true or false."""
    compound = np.array([_compound(text) for text in texts])
    return pd.DataFrame({"positive": compound >= _POLAR, "negative": compound <= -_POLAR})


def sentiment(
    model: Translator, test: Corpus, source: str | None = None, editions: Editions = None, part: str = "all"
) -> pd.DataFrame:
    """F1 of two linear SVMs, fitted to VADER's labels on the training sentences of the English `source`.

    C comes from 5-fold cross-validation. Held-out sentences in the other editions take their twins' labels.
    With `part` "dev" or "test", only that half of them is scored.
    Columns: edition, measure (positive or negative), score, chance (F1 of always "yes"), coverage, items.
    """
    source = source_edition(model.corpus, source)
    if language_of(source) != "eng":
        raise CocoError(f"Sentiment labels come from English text, and {source} is not an English edition.")
    test = unseen(model.corpus, test, source)
    targets = tested_editions(model, test, source, editions)
    present = np.flatnonzero(model.corpus[source].lengths)
    texts = model.corpus[source].text.take(present[spaced(len(present), _FITTED)]).to_pylist()
    labels = silver_labels(texts)
    if min(labels.sum().min(), (~labels).sum().min()) < _FOLDS:
        raise CocoError(f"{source} needs {_FOLDS} positive and {_FOLDS} negative sentences to learn from.")
    originals = np.array(test[source].text.to_pylist(), object)
    fit = partial(_fit_svms, texts, labels, source)
    score = partial(_test_svms, test, originals, in_part(test, source, part), silver_labels(originals))
    rows = [row for found in across(model, source, targets, fit, score, "Sentiment") for row in found]
    return pd.DataFrame(rows, columns=["edition", "measure", "score", "chance", "coverage", "items"])


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@lru_cache(2**14)  # comparisons ask about the same sentences for every method
def _compound(text: str) -> float:
    return _vader().polarity_scores(text)["compound"]


def _f1(truth: np.ndarray, guesses: np.ndarray) -> float:
    """For true and false. The checks in scikit-learn's take as long as fitting the SVM."""
    return 100 * ratio(*tally(truth[:, None], guesses[:, None], several=True))


def _fit_svms(texts: list[str], labels: pd.DataFrame, source: str, space: Space) -> dict[str, Any]:
    vectors = space.embed(texts, source).astype(float)
    svm = LinearSVC(class_weight="balanced", dual=False, tol=1e-2)
    return {
        name: GridSearchCV(svm, _GRID, scoring=make_scorer(_f1), cv=_FOLDS).fit(
            vectors, labels[name].to_numpy()
        )
        for name in labels
    }


def _test_svms(
    test: Corpus,
    originals: np.ndarray,
    asked: np.ndarray,
    labels: pd.DataFrame,
    space: Space,
    svms: dict[str, Any],
    edition: str,
) -> list[tuple]:
    rows, texts = translated(test, originals, asked, edition)
    if not len(rows):
        return []
    vectors = space.embed(texts, edition)
    known, found = vectors.any(axis=1), []
    for name, svm in svms.items():
        truth = labels[name].to_numpy()[rows]
        guesses = (known & svm.predict(vectors), np.ones_like(truth))
        scores = (_f1(truth, guess) for guess in guesses)
        found.append((edition, name, *scores, percent(known), len(rows)))
    return found
