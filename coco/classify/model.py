"""A trained classifier: labels, probabilities and the words behind them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coco.classify import storage
from coco.classify.examples import as_texts, label_lists
from coco.classify.features import count_words
from coco.classify.recognition import Found, Recogniser, batches
from coco.classify.scorers import Scorer
from coco.classify.scores import indicators, ratio, tally
from coco.classify.tuning import decide, probabilities
from coco.plumbing.errors import CocoError, require_at_least


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """What `train_classifier` returns.

    Wherever a method takes an `edition`, it is that of the texts. By default each text's is recognised.
    """

    classes_: np.ndarray
    source: str
    form: str  # as in Examples
    scorer: Scorer
    bias: np.ndarray
    independent: bool  # a sigmoid for each label, not one softmax
    sharpness: float  # scores are multiplied by this, which calibrates the probabilities
    threshold: float | None  # with several labels a text, those from this probability up are given
    settings: Mapping[str, Any]
    trials: pd.DataFrame  # every setting tried, with its loss and score on the tuning texts
    held_out: float | None  # the score on source texts that chose no setting; None if there were too few

    def __repr__(self) -> str:
        sizes = f"{len(self.classes_)} classes, {len(self.editions):,} editions"
        return f"<Classifier: {self.settings['method']}, from {self.source}, {sizes}>"

    @property
    def editions(self) -> list[str]:
        return self.scorer.editions

    @property
    def measure(self) -> str:
        """What `score` and `held_out` are."""
        return "accuracy" if self.form == "one" else "micro-F1"

    def recognise(self, texts: Iterable[str]) -> Found:
        """The edition that each text is read in; None where texts are in none of the languages."""
        return self._recogniser(as_texts(texts))

    def decision_function(self, texts: Iterable[str], edition: str | None = None) -> np.ndarray:
        """Texts × `classes_` scores. A text with no known words gets a row of NaN."""
        return self._scores(*self._read(texts, edition))

    def predict_proba(self, texts: Iterable[str], edition: str | None = None) -> np.ndarray:
        """Texts × `classes_` probabilities. A text with no known words gets a row of NaN."""
        return probabilities(self.decision_function(texts, edition), self.independent)

    def predict(self, texts: Iterable[str], edition: str | None = None) -> np.ndarray:
        """Labels in the form that training had: one a text, a list a text, or a 0/1 matrix.

        A text with no known words gets None, an empty list or a row of zeros.
        """
        chosen = decide(self.predict_proba(texts, edition), self.threshold)
        if self.form == "matrix":
            return chosen.astype(int)
        if self.form == "lists":
            return np.fromiter((self.classes_[row].tolist() for row in chosen), object, len(chosen))
        labels, known = self.classes_[chosen.argmax(axis=1)], chosen.any(axis=1)
        return labels if known.all() else np.where(known, labels.astype(object), np.array(None))

    def label_lists(self, texts: Iterable[str], edition: str | None = None) -> list[list[Any] | None]:
        """A list of labels for each text, whatever form training had; None for one with no known words."""
        chances = self.predict_proba(texts, edition)
        found = zip(decide(chances, self.threshold), np.isnan(chances[:, 0]), strict=True)
        return [None if unread else self.classes_[row].tolist() for row, unread in found]

    def score(self, texts: Iterable[str], labels: Any, edition: str | None = None) -> float:
        """Accuracy or, with several labels a text, micro-averaged F1; from 0 to 1."""
        given, truth = [found or [] for found in self.label_lists(texts, edition)], label_lists(labels)[0]
        if len(truth) != len(given) or not truth:
            raise CocoError(f"There are {len(given):,} texts and {len(truth):,} labels to score.")
        return float(ratio(*tally(*indicators(truth, given), several=self.form != "one")))

    def explain(self, texts: Iterable[str], edition: str | None = None, k: int = 5) -> pd.DataFrame:
        """The `k` words that most favoured each predicted label. Columns: text (position), label, word, push.

        The push is the word's part of the label's score, less its mean part of every label's.
        """
        listed, editions = self._read(texts, edition)
        chances = probabilities(self._scores(listed, editions), self.independent)
        return self._explain(listed, editions, decide(chances, self.threshold), k)

    def classify(self, texts: Iterable[str], edition: str | None = None, k: int = 5) -> pd.DataFrame:
        """A table for people. Columns: text, label, probability, words (that drove it), note.

        Unless `edition` is given, a last column has the edition that each text was read in.
        """
        listed, editions = self._read(texts, edition)
        chances = probabilities(self._scores(listed, editions), self.independent)
        chosen = decide(chances, self.threshold)
        words: list[dict[str, None]] = [{} for _ in listed]
        pushes = self._explain(listed, editions, chosen, k)
        for text, word in zip(pushes["text"], pushes["word"], strict=True):
            words[text][word] = None
        unread, labelled = np.isnan(chances[:, 0]), chosen.any(axis=1)
        reasons = {
            "Not in a language of this classifier": np.array(
                [bool(text) and not name for text, name in zip(listed, editions, strict=True)], bool
            ),
            "No known words": unread,
            "No label is likely enough": ~labelled,
        }
        table = pd.DataFrame(
            {
                "text": listed,
                "label": ["; ".join(map(str, self.classes_[row])) for row in chosen],
                "probability": np.where(labelled, chances.max(axis=1), np.nan).round(3),
                "words": [" ".join(found) for found in words],
                "note": np.select(list(reasons.values()), list(reasons), ""),
            }
        )
        return table if edition else table.assign(edition=np.where(unread, "", np.array(editions, object)))

    def save(self, folder: str | Path) -> None:
        """Write the classifier to `folder`, whole or not at all. Only an earlier classifier is replaced."""
        storage.save(self, folder)

    @property
    def _recogniser(self) -> Recogniser:
        editions = list(dict.fromkeys([self.source, *self.editions]))
        return Recogniser(editions, self.scorer.vocabulary, self.scorer.tokenizer(self.source))

    def _read(self, texts: Iterable[str], edition: str | None) -> tuple[list[str], Found]:
        listed = as_texts(texts)
        return listed, self._recogniser.editions_of(listed, edition)

    def _scores(self, texts: list[str], editions: Found) -> np.ndarray:
        scores = np.full((len(texts), len(self.bias)), np.nan)
        for rows, batch, edition in batches(texts, editions, "Classifying"):
            scores[rows] = self.scorer.scores(batch, edition)
        return (scores + self.bias) * self.sharpness

    def _explain(self, texts: list[str], editions: Found, chosen: np.ndarray, k: int) -> pd.DataFrame:
        require_at_least(1, k=k)
        frames = []
        for rows, batch, edition in batches(texts, editions, "Explaining"):
            counts, words = count_words(batch, self.scorer.tokenizer(edition))
            pushes = self.scorer.shares(batch, counts, words, edition) * self.sharpness
            if not self.independent:
                pushes -= pushes.mean(axis=1, keepdims=True)
            owners = rows[counts.tocoo().row]
            entry, label = np.nonzero(chosen[owners] & (pushes > 0))
            found = {
                "text": owners[entry],
                "label": self.classes_[label],
                "word": words.take(counts.indices[entry]).to_pylist(),
                "push": pushes[entry, label],
            }
            ranked = pd.DataFrame(found).sort_values(["text", "push"], ascending=[True, False])
            frames.append(ranked.groupby(["text", "label"]).head(k))
        if not frames:
            return pd.DataFrame(columns=["text", "label", "word", "push"])
        return pd.concat(frames).sort_values("text", kind="stable", ignore_index=True)


def load_classifier(folder: str | Path) -> Classifier:
    """Open a classifier that `Classifier.save` wrote."""
    return storage.load(Classifier, folder)
