"""Classifiers fitted on one edition's sentence vectors and tested on the others: sentiment and documents."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC

from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_of
from coco.evaluate.held_out import tested_editions, trained_on, translated, unseen
from coco.evaluate.labels import documents, genre_passages
from coco.evaluate.scoring import across, percent, source_edition, spaced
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
    model: Translator, test: Corpus, source: str | None = None, editions: Editions = None
) -> pd.DataFrame:
    """F1 of two linear SVMs, fitted to VADER's labels on the training sentences of the English `source`.

    C comes from 5-fold cross-validation. Held-out sentences in the other editions take their twins' labels.
    Columns: edition, measure (positive or negative), score, chance (F1 of always "yes"), coverage, items.
    """
    source = source_edition(model.corpus, source)
    if language_of(source) != "eng":
        raise CocoError(f"Sentiment labels come from English text, and {source} is not an English edition.")
    test = unseen(model, test, source)
    targets = tested_editions(model, test, source, editions)
    present = np.flatnonzero(model.corpus[source].lengths)
    texts = model.corpus[source].text.take(present[spaced(len(present), _FITTED)]).to_pylist()
    labels = silver_labels(texts)
    if min(labels.sum().min(), (~labels).sum().min()) < _FOLDS:
        raise CocoError(f"{source} needs {_FOLDS} positive and {_FOLDS} negative sentences to learn from.")
    originals = np.array(test[source].text.to_pylist(), object)
    fit = partial(_fit_svms, texts, labels, source)
    score = partial(_test_svms, test, originals, silver_labels(originals))
    rows = [row for found in across(model, source, targets, fit, score, "Sentiment") for row in found]
    return pd.DataFrame(rows, columns=["edition", "measure", "score", "chance", "coverage", "items"])


def classification(
    model: Translator,
    corpus: Corpus,
    labels: pd.DataFrame | None = None,
    source: str | None = None,
    editions: Editions = None,
    split: str | Sequence[str] = "test",
) -> pd.DataFrame:
    """Logistic regression fitted on the "train" documents of `source`, and tested on `split` in the others.

    `corpus` holds the documents' text, and `labels` is by default its `genre_passages`. Test documents that
    the model was trained on are left out. Columns: edition, score (accuracy), f1 (macro), coverage, items.
    """
    source = source_edition(model.corpus, source)
    labels = genre_passages(corpus) if labels is None else labels
    texts, answers = documents(corpus, labels, source, "train")
    if len(set(answers)) < 2:
        raise CocoError(
            f"Classification needs training documents with two labels, and {source} has {len(set(answers))}. "
            "Check that the labels' IDs are the corpus's."
        )
    leaked = labels.document[labels.id.isin(trained_on(model, corpus, source))]
    fresh = labels[~labels.document.isin(leaked)]
    if not documents(corpus, fresh, source, split)[0]:
        raise CocoError("No test document was held out of training, so none can test it.")
    targets = tested_editions(model, corpus, source, editions)
    fit, score = (
        partial(_fit_regression, texts, answers, source),
        partial(_test_regression, corpus, fresh, split),
    )
    rows = across(model, source, targets, fit, score, "Classification")
    return pd.DataFrame(rows, columns=["edition", "score", "f1", "coverage", "items"])


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@lru_cache(2**14)  # comparisons ask about the same sentences for every method
def _compound(text: str) -> float:
    return _vader().polarity_scores(text)["compound"]


def _f1(truth: np.ndarray, guesses: np.ndarray) -> float:
    """For true and false. The checks in scikit-learn's take as long as fitting the SVM."""
    return 200 * (truth & guesses).sum() / max(truth.sum() + guesses.sum(), 1)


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
    labels: pd.DataFrame,
    space: Space,
    svms: dict[str, Any],
    edition: str,
) -> list[tuple]:
    rows, texts = translated(test, originals, edition)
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


def _fit_regression(texts: list[str], answers: list[str], source: str, space: Space) -> LogisticRegression:
    return LogisticRegression(C=10, max_iter=1000, class_weight="balanced").fit(
        space.embed(texts, source), answers
    )


def _test_regression(
    corpus: Corpus,
    labels: pd.DataFrame,
    split: str | Sequence[str],
    space: Space,
    regression: LogisticRegression,
    edition: str,
) -> tuple[str, float, float, float, int]:
    texts, truth = documents(corpus, labels, edition, split)
    if not texts:
        return edition, np.nan, np.nan, np.nan, 0
    vectors = space.embed(texts, edition)
    known = vectors.any(axis=1)
    guesses = np.where(known, regression.predict(vectors), "")
    f1 = f1_score(truth, guesses, labels=sorted({*truth, *guesses} - {""}), average="macro")
    return edition, percent(guesses == np.array(truth)), 100 * f1, percent(known), len(texts)
