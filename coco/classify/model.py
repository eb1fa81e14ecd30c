"""A trained classifier: labels, probabilities and the words behind them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coco.classify import storage
from coco.classify.examples import as_texts, label_lists
from coco.classify.features import count_words
from coco.classify.scorers import BagScorer, SpaceScorer
from coco.classify.tuning import decide, probabilities
from coco.corpus.languages import find_edition
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.progress import track

NO_WORDS = "No known words"
_BATCH = 2000  # texts at a time


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """Wherever a method takes an `edition`, it is that of the texts, and by default the source."""

    classes_: np.ndarray
    source: str
    form: str  # as in Examples
    scorer: BagScorer | SpaceScorer
    bias: np.ndarray
    independent: bool  # a sigmoid for each label, not one softmax
    sharpness: float  # scores are multiplied by this, which calibrates the probabilities
    threshold: float | None  # with several labels a text, those from this probability up are given
    settings: Mapping[str, Any]
    trials: pd.DataFrame  # every setting tried, with its loss and score on the held-out texts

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

    @property
    def held_out(self) -> float | None:
        """The chosen setting's score on the held-out source texts, if there were any."""
        score = float(self.trials.score[self.trials.chosen].iloc[0])
        return None if np.isnan(score) else score

    def decision_function(self, texts: Iterable[str], edition: str | None = None) -> np.ndarray:
        """Texts × `classes_` scores. A text with no known words gets a row of NaN."""
        edition = self._edition(edition)
        scores = [self.scorer.scores(batch, edition) for _, batch in _batches(as_texts(texts))]
        return (np.concatenate([np.empty((0, len(self.bias))), *scores]) + self.bias) * self.sharpness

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

    def outcomes(self, texts: Iterable[str], labels: Any, edition: str | None = None) -> np.ndarray:
        """For each text: right predictions, the mean of the predicted and true counts, and 1 if it was read.

        The ratio of the first two columns' sums is micro-averaged F1 or, with one label a text, accuracy.
        """
        chances, truth = self.predict_proba(texts, edition), label_lists(labels)[0]
        if len(truth) != len(chances) or not truth:
            raise CocoError(f"There are {len(chances):,} texts and {len(truth):,} labels to score.")
        given = (set(self.classes_[row].tolist()) for row in decide(chances, self.threshold))
        pairs = zip(given, map(set, truth), strict=True)
        counts = [(len(a & b), 1 if self.form == "one" else (len(a) + len(b)) / 2) for a, b in pairs]
        return np.column_stack([counts, ~np.isnan(chances[:, 0])])

    def score(self, texts: Iterable[str], labels: Any, edition: str | None = None) -> float:
        """Accuracy or, with several labels a text, micro-averaged F1; from 0 to 1."""
        right, total, _ = self.outcomes(texts, labels, edition).sum(axis=0)
        return float(right / total) if total else 0.0

    def explain(self, texts: Iterable[str], edition: str | None = None, k: int = 5) -> pd.DataFrame:
        """The `k` words that most favoured each predicted label. Columns: text (position), label, word, push.

        The push is the word's part of the label's score, less its mean part of every label's.
        """
        require_at_least(1, k=k)
        listed = as_texts(texts)
        return self._explain(listed, self._edition(edition), self.predict_proba(listed, edition), k)

    def classify(self, texts: Iterable[str], edition: str | None = None, k: int = 5) -> pd.DataFrame:
        """A table for people. Columns: text, label, probability, words (that drove it), note."""
        require_at_least(1, k=k)
        listed = as_texts(texts)
        chances = self.predict_proba(listed, edition)
        chosen = decide(chances, self.threshold)
        words: list[dict[str, None]] = [{} for _ in listed]
        pushes = self._explain(listed, self._edition(edition), chances, k)
        for text, word in zip(pushes["text"], pushes["word"], strict=True):
            words[text][word] = None
        notes = np.where(chosen.any(axis=1), "", "No label is likely enough")
        return pd.DataFrame(
            {
                "text": listed,
                "label": ["; ".join(map(str, self.classes_[row])) for row in chosen],
                "probability": np.where(chosen.any(axis=1), chances.max(axis=1), np.nan).round(3),
                "words": [" ".join(found) for found in words],
                "note": np.where(np.isnan(chances[:, 0]), NO_WORDS, notes),
            }
        )

    save = storage.save

    def _edition(self, name: str | None) -> str:
        return self.source if name is None else find_edition(name, self.editions)

    def _explain(self, texts: list[str], edition: str, chances: np.ndarray, k: int) -> pd.DataFrame:
        chosen, frames = decide(chances, self.threshold), []
        for start, batch in _batches(texts):
            counts, words = count_words(batch, self.scorer.tokenizer(edition))
            pushes = self.scorer.shares(batch, counts, words, edition) * self.sharpness
            if not self.independent:
                pushes -= pushes.mean(axis=1, keepdims=True)
            owners = start + counts.tocoo().row
            entry, label = np.nonzero(chosen[owners] & (pushes > 0))
            found = {
                "text": owners[entry],
                "label": self.classes_[label],
                "word": words.take(counts.indices[entry]).to_pylist(),
                "push": pushes[entry, label],
            }
            ranked = pd.DataFrame(found).sort_values(["text", "push"], ascending=[True, False])
            frames.append(ranked.groupby(["text", "label"]).head(k))
        columns = ["text", "label", "word", "push"]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)


def load_classifier(folder: str | Path) -> Classifier:
    """Open a classifier that `Classifier.save` wrote."""
    return storage.load(Classifier, folder)


def _batches(texts: list[str]) -> Iterator[tuple[int, list[str]]]:
    starts = range(0, len(texts), _BATCH)
    for start in track(starts, "Classifying") if len(starts) > 1 else starts:
        yield start, texts[start : start + _BATCH]
