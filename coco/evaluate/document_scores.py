"""Cross-lingual classification on labelled documents: train in one edition, score in the others."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coco.classify.examples import label_lists
from coco.classify.model import Classifier
from coco.classify.scores import indicators, macro_f1, ratio, tally
from coco.classify.training import train_classifier
from coco.corpus.corpus import Corpus
from coco.evaluate.held_out import tested_editions
from coco.evaluate.labels import documents, genre_passages
from coco.evaluate.scoring import across, bootstrap, percent, source_edition
from coco.evaluate.splitting import trained_on
from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator

# From texts to a list of labels for each; None for a text with no known words.
Predict = Callable[[list[str]], Sequence[list[Any] | None]]


def classification(
    model: Translator,
    corpus: Corpus,
    labels: pd.DataFrame | None = None,
    source: str | None = None,
    editions: Editions = None,
    split: str | Sequence[str] = "test",
) -> pd.DataFrame:
    """Score a space by a fixed logistic regression, fitted on the "train" documents of `source`.

    `corpus` holds the documents' text, and `labels` is by default its `genre_passages`. The documents of
    `split` are tested in the other editions, except those that the model was trained on.
    Columns: edition, score (accuracy), f1 (macro), coverage, items.
    """
    source = source_edition(model.corpus, source)
    labels = genre_passages(corpus) if labels is None else labels
    texts, answers = documents(corpus, labels, source, "train")
    if len(set(answers)) < 2:
        raise CocoError(
            f"Classification needs training documents with two labels, and {source} has {len(set(answers))}. "
            "Check that the labels' IDs are the corpus's."
        )
    fresh = labels[~labels.document.isin(_seen_documents(model.corpus, corpus, labels, source))]
    if not documents(corpus, fresh, source, split)[0]:
        raise CocoError("No test document was held out of training, so none can test it.")
    targets = tested_editions(model, corpus, source, editions)
    fit = partial(_fit_regression, texts, answers, source)
    rows = across(
        model, source, targets, fit, partial(_test_regression, corpus, fresh, split), "Classification"
    )
    return pd.DataFrame(rows, columns=["edition", "score", "f1", "coverage", "items"])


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
    rows = [
        _score(partial(model.label_lists, edition=name), model.form != "one", corpus, labels, split, name)
        for name in map(corpus.edition, [editions] if isinstance(editions, str) else editions)
    ]
    return pd.DataFrame(rows, columns=["edition", "score", "low", "high", "coverage", "items"])


def _score(
    predict: Predict,
    several: bool,
    corpus: Corpus,
    labels: pd.DataFrame,
    split: str | Sequence[str],
    edition: str,
) -> dict[str, Any]:
    """Every figure for one edition's documents. One that gets no label counts as wrong."""
    texts, answers = documents(corpus, labels, edition, split)
    if not texts:
        return {"edition": edition, "items": 0}
    predicted = predict(texts)
    truth, given = indicators(label_lists(answers)[0], [found or [] for found in predicted])
    earned, possible = tally(truth, given, several)
    low, high = bootstrap(ratio, earned, possible)
    shares = {"score": ratio(earned, possible), "low": low, "high": high, "f1": macro_f1(truth, given)}
    coverage = percent([found is not None for found in predicted])
    return {"edition": edition, "coverage": coverage, "items": len(texts)} | {
        name: 100 * share for name, share in shares.items()
    }


def _seen_documents(training: Corpus, corpus: Corpus, labels: pd.DataFrame, source: str) -> pd.Series:
    """Documents that were trained on, in part under the same IDs or whole under others.

    A stock sentence that also occurs elsewhere does not disqualify a document.
    """
    sentences = pd.DataFrame({"seen": trained_on(training, corpus)}, corpus.ids)[corpus[source].lengths > 0]
    found = labels.join(sentences, on="id", how="inner")
    whole = found.groupby("document").seen.transform("all")
    return found.document[whole | (found.seen & found.id.isin(training.ids))]


def _fit_regression(texts: list[str], answers: list[str], source: str, space: Space) -> Any:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(alpha=0.1, max_iter=1000, class_weight="balanced")
    return regression.fit(space.embed(texts, source), answers)


def _test_regression(
    corpus: Corpus,
    labels: pd.DataFrame,
    split: str | Sequence[str],
    space: Space,
    regression: Any,
    edition: str,
) -> dict[str, Any]:
    def predict(texts: list[str]) -> list[list[Any] | None]:
        vectors = space.embed(texts, edition)
        found = zip(regression.predict(vectors).tolist(), map(np.any, vectors), strict=True)
        return [[label] if known else None for label, known in found]

    return _score(predict, False, corpus, labels, split, edition)
