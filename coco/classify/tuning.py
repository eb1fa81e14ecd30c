"""From scores to probabilities and labels, and how well those fit the tuning texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, log_softmax, softmax

from coco.classify.examples import Examples
from coco.classify.scores import ratio, tally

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


class Trial(NamedTuple):
    """Settings, tried on the tuning texts. Calibrated scores are sharpness × (scores + lift × rarity)."""

    settings: dict[str, Any]
    scores: np.ndarray  # tuning texts × labels, before calibration
    loss: float
    score: float
    sharpness: float
    lift: float
    threshold: float | None


@dataclass
class Tuner:
    """Compares settings on the tuning texts. With no such texts, the first settings stand."""

    training: Examples
    tuning: Examples
    independent: bool  # a sigmoid for each label, not one softmax
    trials: list[Trial] = field(default_factory=list)
    earlier: Sequence[Trial] = ()  # those of the models that this one combines

    @property
    def rarity(self) -> np.ndarray:
        """Minus the log of each class's size, to lift the small classes that a penalty undervalues."""
        logs = np.log(np.maximum(self.training.truth.sum(axis=0), 1))
        return logs.mean() - logs

    @property
    def best(self) -> Trial:
        """The trial with the least log loss. Accuracy is too coarse on few texts."""
        return min(self.trials, key=lambda trial: trial.loss)

    def record(self, settings: dict[str, Any], scores: np.ndarray) -> None:
        """Calibrate the `scores` that `settings` give the tuning texts, and keep the trial."""
        truth, several = self.tuning.truth, self.tuning.form != "one"
        if not len(truth):
            threshold = (0.5 if self.independent else 1 / truth.shape[1]) if several else None
            self.trials.append(Trial(settings, scores, np.nan, np.nan, 1.0, 0.0, threshold))
            return
        doubt = 1 / (len(truth) + 2)  # as in Platt scaling: a few right answers do not prove certainty
        softened, rarity = truth * (1 - doubt) + doubt * truth.mean(), self.rarity
        loss, lift, sharpness = min(
            (log_loss(factor * (scores + lift * rarity), softened, self.independent), lift, factor)
            for lift in ([0.0] if several else _LIFTS)
            for factor in _SHARPNESS
        )
        chances = probabilities(sharpness * (scores + lift * rarity), self.independent)
        options = _THRESHOLDS if several else [None]
        results = np.array([ratio(*tally(truth, decide(chances, option), several)) for option in options])
        ties = np.flatnonzero(results == results.max())
        threshold = options[ties[len(ties) // 2]]
        self.trials.append(Trial(settings, scores, loss, results.max(), sharpness, lift, threshold))

    def to_frame(self) -> pd.DataFrame:
        rows = [
            trial.settings | trial._asdict() | {"chosen": trial is self.best}
            for trial in [*self.earlier, *self.trials]
        ]
        return pd.DataFrame(rows).drop(columns=["settings", "scores"])
