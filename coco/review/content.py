"""Whether a sentence says what the references say: no more, no less and nothing else."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.review.support import Support, token_rows, weakest_runs

# A multinomial logistic regression on the clues and a constant, against a sound sentence.
# `benchmarks/review.py fit` fits it to planted faults.
WEIGHTS = {
    "other text": (1.9, 1.4, 0.2, -0.7, -10.1),
    "omitted": (0.1, 0.7, -1.0, 0.0, -4.2),
    "added": (1.7, -0.7, 0.3, 0.9, -5.0),
    "replaced": (1.7, 0.4, -0.4, -0.1, -3.7),
}
_SLACK = 10  # characters added to every length, since the ratio of two short sentences says little


def clues(corpus: Corpus, edition: str, supports: Sequence[Support]) -> np.ndarray:
    """Sentences × four clues, in standard deviations from what is usual for this edition.

    They are: the weakest run of its tokens, the weakest run of the references' tokens, its length beside
    theirs, and its length alone.
    """
    part, voices = corpus[edition], np.sum([s.shared for s in supports], axis=0)
    judged, voices = voices > 0, np.maximum(voices, 1)
    foreign = weakest_runs(pooled_odds(part, supports), part.offsets)[0]
    lacking = sum(weakest_runs(s.theirs.odds, corpus[s.reference].offsets)[0] for s in supports) / voices
    size = _log_lengths(part)
    ratios = pd.DataFrame(
        {s.reference: np.where(s.shared, size - _log_lengths(corpus[s.reference]), np.nan) for s in supports}
    )
    length = (ratios - ratios.median()).median(axis=1).to_numpy()
    # Each with the least spread that is believed: in a very short or very regular text, it would be near 0.
    raw = [(np.sqrt(foreign), 0.35), (np.sqrt(lacking), 0.3), (length, 0.08), (np.log(part.lengths + 1), 0.3)]
    return np.column_stack([_standardised(values, judged, least) for values, least in raw])


def content_odds(corpus: Corpus, edition: str, supports: Sequence[Support]) -> dict[str, np.ndarray]:
    """For each problem of `WEIGHTS`, its log odds in each sentence."""
    found = clues(corpus, edition, supports)
    return {problem: found @ weights[:-1] + weights[-1] for problem, weights in WEIGHTS.items()}


def pooled_odds(part: Edition, supports: Sequence[Support]) -> np.ndarray:
    """Each token's odds, averaged over the references that have its sentence."""
    voices = np.maximum(np.sum([s.shared for s in supports], axis=0), 1)
    return (sum(s.ours.odds for s in supports) / voices[token_rows(part.offsets)]).astype(np.float32)


def _log_lengths(part: Edition) -> np.ndarray:
    return np.log(pc.utf8_length(part.text).to_numpy() + _SLACK)


def _standardised(values: np.ndarray, judged: np.ndarray, least: float) -> np.ndarray:
    """By the median and the median deviation, which the faults themselves hardly move."""
    deviations = values - np.median(values[judged])
    return np.where(judged, deviations / max(1.48 * np.median(np.abs(deviations[judged])), least), 0)
