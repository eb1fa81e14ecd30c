"""From scores to probabilities and labels, and how well those fit held-out texts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, log_softmax, softmax

from coco.classify.examples import Examples

_SHARPNESS = np.geomspace(1 / 64, 16, 41).tolist()
_LIFTS = [0.0, 0.25, 0.5, 0.75, 1.0]
_THRESHOLDS = (np.arange(2, 96) / 100).tolist()


def probabilities(scores: np.ndarray, independent: bool) -> np.ndarray:
    return expit(scores) if independent else softmax(scores, axis=1)


def decide(chances: np.ndarray, threshold: float | None) -> np.ndarray:
    """Texts × labels: the likeliest label, or those that reach `threshold`. A row of NaN gets none."""
    if threshold is not None:
        return chances >= threshold
    return (np.arange(chances.shape[1]) == chances.argmax(axis=1)[:, None]) & ~np.isnan(chances)


def log_loss(scores: np.ndarray, truth: np.ndarray, independent: bool) -> float:
    """The mean over texts of the labels' negative log-probability."""
    terms = np.logaddexp(0, scores) - truth * scores if independent else -truth * log_softmax(scores, axis=1)
    return float(terms.sum() / len(truth))


@dataclass
class Judge:
    """Keeps each setting's result on the held-out texts. With no such texts, the first setting stands."""

    training: Examples
    held: Examples
    independent: bool
    rows: list[tuple[dict[str, Any], dict[str, Any]]] = field(default_factory=list)

    @property
    def rarity(self) -> np.ndarray:
        """Minus the log of each class's size, to lift the small classes that a penalty undervalues."""
        logs = np.log(np.maximum(self.training.truth.sum(axis=0), 1))
        return logs.mean() - logs

    def __call__(self, settings: dict[str, Any], scores: np.ndarray) -> None:
        """Record `scores`, judged by their log loss once calibrated: accuracy is too coarse on few texts.

        Calibrated scores are sharpness × (scores + lift × `rarity`).
        """
        truth, several = self.held.truth, self.held.form != "one"
        threshold = (0.5 if self.independent else 1 / len(self.held.classes)) if several else None
        loss, score, sharpness, lift = np.nan, np.nan, 1.0, 0.0
        if len(truth):
            doubt = 1 / (len(truth) + 2)  # as in Platt scaling: a few right answers do not prove certainty
            softened, rarity = truth * (1 - doubt) + doubt * truth.mean(), self.rarity
            loss, lift, sharpness = min(
                (log_loss(factor * (scores + lift * rarity), softened, self.independent), lift, factor)
                for lift in ([0.0] if several else _LIFTS)
                for factor in _SHARPNESS
            )
            chances = probabilities(sharpness * (scores + lift * rarity), self.independent)
            options = _THRESHOLDS if several else [None]
            chosen = (decide(chances, option) for option in options)
            f1 = np.array([2 * (truth * given).sum() / max(truth.sum() + given.sum(), 1) for given in chosen])
            ties = np.flatnonzero(f1 == f1.max())
            score, threshold = f1.max(), options[ties[len(ties) // 2]]
        result = {"loss": loss, "score": score, "sharpness": sharpness, "lift": lift, "threshold": threshold}
        self.rows.append((settings, result))

    @property
    def best(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The best settings so far, and their result."""
        return min(self.rows, key=lambda row: row[1]["loss"])

    def to_frame(self) -> pd.DataFrame:
        chosen = self.best
        return pd.DataFrame([{**row[0], **row[1], "chosen": row is chosen} for row in self.rows])
