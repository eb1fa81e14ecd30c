"""Whether a sentence says what the references say: no more, no less and nothing else."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.review.support import Support, token_rows, weakest_runs

# The log odds of each problem against a sound sentence: weights for the five clues, and a constant.
# They were rounded and adjusted from multinomial logistic regressions on planted faults.
WEIGHTS = {
    "other text": (1.3, 0.8, 2.2, 0.0, 0.0, -9.0),
    "omitted": (0.1, 0.7, 0.0, -1.0, 0.0, -5.0),
    "added": (1.7, -0.7, 0.0, 0.3, 0.9, -6.0),
    "replaced": (1.7, 0.4, 0.0, -0.4, -0.1, -4.7),
}
_FREE = 0.2  # of the usual support
_SLACK = 10  # characters added to every length, since the ratio of two short sentences says little


def content_odds(corpus: Corpus, edition: str, supports: Sequence[Support]) -> dict[str, np.ndarray]:
    """The log odds of each problem in each sentence. Clues are deviations from the edition's own norm."""
    part, judged = corpus[edition], np.any([s.shared for s in supports], axis=0)
    runs, wholes, ratios = [], [], []
    for s in supports:
        other = corpus[s.reference]
        runs.append(np.sqrt(weakest_runs(s.theirs.odds, other.offsets)[0]))
        wholes.append(
            -(_sums(s.ours.odds, part) + _sums(s.theirs.odds, other)) / (part.lengths + other.lengths + 4)
        )
        ratio = _log_lengths(part) - _log_lengths(other)
        ratios.append(ratio - _median(ratio[s.shared]))
    lacking, whole, longer = (_agreed(values, supports) for values in (runs, wholes, ratios))
    foreign = weakest_runs(pooled_odds(part, supports), part.offsets)[0]
    # Each with the least spread that is believed. In a very short or very regular text it would be near 0.
    raw = [
        (np.sqrt(foreign), 0.35),  # the sentence's least supported run of tokens
        (lacking, 0.3),  # the same in the references
        (whole, 0.3),  # the lack of support in all the tokens of both
        (longer, 0.08),  # its length beside the references'
        (np.log(part.lengths + 1), 0.3),  # its length alone
    ]
    clues = np.column_stack([_standardised(values, judged, least) for values, least in raw])
    odds = {problem: clues @ weights[:-1] + weights[-1] for problem, weights in WEIGHTS.items()}
    # A sentence with some support is a translation, however free. It keeps part of those odds, for the rest.
    support = whole / min(_median(whole[judged]), -0.01)
    free, other = support > _FREE, odds.pop("other text")
    lift = free * np.maximum(other - 12 * (support - _FREE) - np.max(list(odds.values()), axis=0), 0)
    return {"other text": np.where(free, -np.inf, other)} | {
        problem: odds[problem] + lift for problem in odds
    }


def pooled_odds(part: Edition, supports: Sequence[Support]) -> np.ndarray:
    """Each token's odds, averaged over the references that have its sentence."""
    voices = np.maximum(np.sum([s.shared for s in supports], axis=0), 1)
    return (sum(s.ours.odds for s in supports) / voices[token_rows(part.offsets)]).astype(np.float32)


def _agreed(values: list[np.ndarray], supports: Sequence[Support]) -> np.ndarray:
    """The mean of the middle values among the references that have a sentence. They have faults too."""
    shared = np.array([s.shared for s in supports])
    ranked, voices = np.sort(np.where(shared, values, np.inf), axis=0), shared.sum(axis=0)
    ranks, cut = np.arange(len(supports))[:, None], (voices + 1) // 4
    middle = (ranks >= cut) & (ranks < voices - cut)
    return np.sum(ranked, axis=0, where=middle) / np.maximum(middle.sum(axis=0), 1)


def _median(values: np.ndarray) -> float:
    return float(np.median(values)) if len(values) else 0


def _sums(values: np.ndarray, part: Edition) -> np.ndarray:
    return np.bincount(token_rows(part.offsets), values, len(part.lengths))


def _log_lengths(part: Edition) -> np.ndarray:
    return np.log(pc.utf8_length(part.text).to_numpy() + _SLACK)


def _standardised(values: np.ndarray, judged: np.ndarray, least: float) -> np.ndarray:
    """By the median and the median deviation, which the faults themselves hardly move."""
    deviations = values - _median(values[judged])
    return np.where(judged, deviations / max(1.48 * _median(np.abs(deviations[judged])), least), 0)
