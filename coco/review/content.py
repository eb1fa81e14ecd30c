"""Whether a sentence says what the references say: no more, no less and nothing else."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.review.support import Support, token_rows, weakest_runs

# The log odds of each problem against a sound sentence: weights for the four clues, and a constant.
# They were rounded and adjusted from multinomial logistic regressions on planted faults.
WEIGHTS = {
    "other text": (1.1, 0.8, 3.0, 0.0, -9.5),
    "omitted": (0.1, 0.7, 0.0, -1.0, -5.0),
    "added": (1.7, -0.5, 0.0, 0.5, -5.7),
    "replaced": (1.7, 0.5, 0.0, -0.3, -4.9),
}
_FREE = 0.2  # of the usual support
_SLACK = 10  # characters added to every length, since the ratio of two short sentences says little
_BANDS, _IN_BAND = 8, 200  # at most so many bands of length, with at least so many sentences each


def content_odds(corpus: Corpus, edition: str, supports: Sequence[Support]) -> dict[str, np.ndarray]:
    """The log odds of each problem in each sentence. Clues are deviations from the edition's own norm."""
    part, judged = corpus[edition], np.any([s.shared for s in supports], axis=0)
    if not judged.any():
        return dict.fromkeys(WEIGHTS, np.full(len(corpus), -np.inf))
    runs, wholes, sizes, ratios = [], [], [], []
    for s in supports:
        other = corpus[s.reference]
        runs.append(np.sqrt(weakest_runs(s.theirs.odds, other.offsets)[0]))
        total = _sums(s.ours.odds, part) + _sums(s.theirs.odds, other)
        wholes.append(total / (part.lengths + other.lengths + 4))
        sizes.append(_log_lengths(other))
        ratio = _log_lengths(part) - sizes[-1]
        ratios.append(ratio - np.median(ratio[s.shared if s.shared.any() else judged]))
    lacking, whole, size, longer = (_agreed(values, supports) for values in (runs, wholes, sizes, ratios))
    foreign = np.sqrt(weakest_runs(pooled_odds(part, supports), part.offsets)[0])
    # Each with the least spread that is believed. In a very short or very regular text it would be near 0.
    raw = [
        (foreign, 0.35),  # the sentence's least supported run of tokens
        (lacking, 0.3),  # the same in the references
        (-whole, 0.3),  # the lack of support in all the tokens of both
        (longer, 0.08),  # its length beside the references'
    ]
    clues = np.column_stack([_standardised(values, size, judged, least) for values, least in raw])
    odds = {problem: clues @ weights[:-1] + weights[-1] for problem, weights in WEIGHTS.items()}

    # A sentence with some support is a translation, however free. It keeps part of those odds, for the rest.
    support = whole / max(np.median(whole[judged]), 0.01)
    free, wrong = support > _FREE, odds.pop("other text")
    lift = free * np.maximum(wrong - 10 * (support - _FREE) - np.max(list(odds.values()), axis=0), 0)
    return {"other text": np.where(free, -np.inf, wrong)} | {name: odds[name] + lift for name in odds}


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


def _sums(values: np.ndarray, part: Edition) -> np.ndarray:
    return np.bincount(token_rows(part.offsets), values, len(part.lengths))


def _log_lengths(part: Edition) -> np.ndarray:
    return np.log(pc.utf8_length(part.text).to_numpy() + _SLACK)


def _standardised(values: np.ndarray, size: np.ndarray, judged: np.ndarray, least: float) -> np.ndarray:
    """In deviations from the sentences of a like `size`. By quartiles, which the faults hardly move."""
    rows = np.flatnonzero(judged)
    bands = np.array_split(
        rows[np.argsort(size[rows], kind="stable")], np.clip(len(rows) // _IN_BAND, 1, _BANDS)
    )
    low, middle, high = np.transpose([np.quantile(values[band], [0.25, 0.5, 0.75]) for band in bands])
    spread = np.maximum(1.48 * np.maximum((high - low) / 2, high - middle), least)
    sizes = [size[band].mean() for band in bands]
    return (values - np.interp(size, sizes, middle)) / np.interp(size, sizes, spread) * judged
