"""How far to trust a translation, from the vectors and from the sentences that the two words share."""

import numpy as np
import pandas as pd

WEAK = 0.3

# A logistic model of whether a dictionary lists the pair. benchmarks/confidence.py fits and checks it.
_WEIGHTS = np.array([-2.43, 2.56, -0.1, 0.36, -4.41, 2.64, 0.81, 0.38])


def evidence(candidates: pd.DataFrame) -> np.ndarray:
    """The model's inputs, a row a candidate. Cosines enter as ratios, so that any method's will do."""
    shared, here, there = (candidates[name].to_numpy(float) for name in ("shared", "here", "there"))
    lead = (candidates["score"] / candidates["rival"].clip(lower=0.01)).to_numpy(float).clip(0.3, 1.5) - 1
    return np.column_stack(
        [
            np.ones(len(shared)),
            shared / (here + 1),
            shared / (there + 1),
            np.log1p(shared.clip(max=30)),
            shared == 0,
            lead.clip(min=0),
            lead.clip(max=0),
            lead >= 0,
        ]
    )


def confidence(candidates: pd.DataFrame) -> np.ndarray:
    """From 0 to 1 for each candidate.

    The columns are `score` (its cosine), `rival` (the best other candidate's), and the number of
    sentences that hold the source word (`here`), the candidate (`there`) and both (`shared`).
    """
    return 1 / (1 + np.exp(-evidence(candidates) @ _WEIGHTS))


def rivals(scores: np.ndarray) -> np.ndarray:
    """For rows of falling scores, the best score of the row other than each one."""
    best = np.repeat(scores[..., :1], scores.shape[-1], axis=-1)
    best[..., :1] = scores[..., 1:2] if scores.shape[-1] > 1 else 0
    return best
