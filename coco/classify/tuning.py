"""From scores to probabilities and labels, and how well those fit held-out texts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, log_softmax, softmax

from coco.classify.examples import Examples

_SHARPNESS = np.geomspace(1 / 64, 16, 41)
_THRESHOLDS = np.arange(2, 96) / 100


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

    held: Examples
    independent: bool
    rows: list[tuple[dict[str, Any], dict[str, Any]]] = field(default_factory=list)

    def __call__(self, settings: dict[str, Any], scores: np.ndarray) -> None:
        """Record `scores`, judged by their log loss once calibrated: accuracy is too coarse on few texts."""
        truth, several = self.held.truth, self.held.form != "one"
        threshold = (0.5 if self.independent else 1 / len(self.held.classes)) if several else None
        result = {"loss": np.nan, "score": np.nan, "sharpness": 1.0, "threshold": threshold}
        if len(truth):
            doubt = 1 / (len(truth) + 2)  # as in Platt scaling: a few right answers do not prove certainty
            softened = truth * (1 - doubt) + doubt * truth.mean()
            losses = [log_loss(scores * factor, softened, self.independent) for factor in _SHARPNESS]
            sharpness = float(_SHARPNESS[np.argmin(losses)])
            chances = probabilities(scores * sharpness, self.independent)
            options = _THRESHOLDS.tolist() if several else [None]
            chosen = (decide(chances, option) for option in options)
            f1 = np.array([2 * (truth * given).sum() / max(truth.sum() + given.sum(), 1) for given in chosen])
            ties = np.flatnonzero(f1 == f1.max())
            threshold = options[ties[len(ties) // 2]]
            result = {"loss": min(losses), "score": f1.max(), "sharpness": sharpness, "threshold": threshold}
        self.rows.append((settings, result))

    @property
    def best(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The best settings so far, and their result."""
        return min(self.rows, key=lambda row: row[1]["loss"])

    def to_frame(self) -> pd.DataFrame:
        chosen = self.best
        return pd.DataFrame([{**row[0], **row[1], "chosen": row is chosen} for row in self.rows])
