"""The evidence that a form is the one that a dictionary would list.

Such a form tends to be short and common, to be part of the other forms, and to be linked to bare forms in the
pivots. One rare word shows little of that, so each form also gets the habits of all that end or begin alike.
"""

import numpy as np

from coco.corpus.edition import Edition
from coco.lexicon.pairs import Pairs, Spellings

_EDGES = (-1, -2, -3, 2)  # the last letter, the last two, the last three, and the first two


def headword_evidence(
    part: Edition, spellings: Spellings, pairs: Pairs, home: np.ndarray, pivot_affixes: np.ndarray
) -> np.ndarray:
    """Forms × signs. `pivot_affixes` is how much longer each form's partners are than their lexemes' mean."""
    forms, counts = len(home), part.counts
    size = np.bincount(home, minlength=forms)[home]
    length = np.diff(
        np.append(0, np.cumsum(spellings.bits[spellings.letters], dtype=float))[spellings.offsets]
    )
    inside = pairs.inside[(home[pairs.rarer] == home[pairs.commoner]) & (pairs.inside >= 0)]
    contained = np.bincount(inside, minlength=forms) / np.minimum(size, 10)
    signs = np.array([np.log(counts), length / 10, contained.clip(0, 1), pivot_affixes, *_company(part)])
    signs -= [np.bincount(home, sign, forms)[home] / size for sign in signs]
    columns = [np.log(size), np.log(counts), *signs]
    for sign in (signs[0], -signs[1]):
        most = np.zeros(forms)
        np.maximum.at(most, home, sign)
        columns.append(sign - most[home])
    weight = 1 - 1 / size
    weighted = signs * weight
    for edge in _EDGES:
        alike = _edges(spellings, edge)
        total = np.bincount(alike, weight) + 3
        columns += [(np.bincount(alike, sign) / total)[alike] for sign in weighted]
        columns.append(np.log(total / (weight.sum() + 3))[alike])
    return np.array(columns, np.float32).T


def _company(part: Edition) -> list[np.ndarray]:
    """For each form, how often it opens a sentence, and how common the words before and after it are."""
    opens = np.bincount(part.tokens[part.offsets[:-1][part.lengths > 0]], minlength=len(part.counts))
    commonness = np.log(part.counts)[part.tokens]
    commonness -= commonness.mean()
    before = np.bincount(part.tokens[1:], commonness[:-1], len(part.counts))
    after = np.bincount(part.tokens[:-1], commonness[1:], len(part.counts))
    return [sign / (part.counts + 1) for sign in (5 * opens, before, after)]


def _edges(spellings: Spellings, edge: int) -> np.ndarray:
    """A number for each form's first `edge` letters, or its last if `edge` is negative."""
    starts, ends = spellings.offsets[:-1], spellings.offsets[1:]
    code = np.zeros(len(starts), np.int64)
    for step in range(abs(edge)):
        place = starts + step if edge > 0 else ends - 1 - step
        letter = np.where(step < ends - starts, spellings.letters.take(place, mode="clip") + 1, 0)
        code = code * (len(spellings.bits) + 1) + letter
    return np.unique(code, return_inverse=True)[1]
