"""Passages in which an edition is out of step with the others.

Two clues say whether an edition's sentence translates the others' sentence at some offset: its length, and
whether its words recur in the same other sentences. The likeliest run of offsets then gives the passages.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np
import pyarrow.compute as pc
from scipy.ndimage import median_filter
from scipy.sparse import csr_array

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.plumbing.parallel import thread_map
from coco.plumbing.sparse import multiply

MAX_OFFSET = 5
_OFFSETS = np.array(sorted(range(-MAX_OFFSET, MAX_OFFSET + 1), key=abs))
_BLOCK = 50_000  # sentences looked at together
_FEWEST = 30  # sentences from which anything can be told
_DIMENSIONS = 128
# In nats: the cost of changing the offset, of each sentence that is out of step, and the most one clue says.
_CHANGE, _STAY, _CLUE = 9.0, 0.7, 7.0


class Shift(NamedTuple):
    """Rows `first` to `last` hold what the other editions have `offset` further on; None if nowhere near."""

    edition: str
    first: int
    last: int
    offset: int | None


def find_shifts(corpus: Corpus, editions: Sequence[str] | None = None) -> list[Shift]:
    """The passages of `editions`, or of all, that are out of step with the rest of the corpus."""
    chosen = corpus if editions is None else corpus.select(editions)
    if len(corpus) < _FEWEST:  # too few to judge, and SciPy's median overruns so short an input
        return []
    support = sum(
        ((part.lengths > 0).astype(np.int32) for part in corpus.parts.values()), np.zeros(len(corpus))
    )
    # A stray ID that few editions have must not count as a step between its neighbours.
    rows = np.flatnonzero((support > 0) & (support >= median_filter(support, 21) / 4))
    blocks = np.array_split(rows, len(rows) // _BLOCK + 1) if len(rows) >= _FEWEST else []
    paths: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {name: [] for name in chosen.parts}
    for block in blocks:
        found = _paths(list(corpus.parts.values()), list(chosen.parts.values()), block)
        for name, (judged, states) in zip(chosen.parts, found, strict=True):
            paths[name].append((block[judged], states))
    shifts = []
    for name, pieces in paths.items() if blocks else ():
        judged, states = map(np.concatenate, zip(*pieces, strict=True))
        for start, end in pairwise(np.flatnonzero(np.diff(states, prepend=-1, append=-1))):
            if state := states[start]:
                offset = int(_OFFSETS[state]) if state < len(_OFFSETS) else None
                shifts.append(Shift(name, int(judged[start]), int(judged[end - 1]), offset))
    return shifts


def _paths(
    parts: list[Edition], chosen: list[Edition], rows: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each of the `chosen` editions: which of `rows` could be judged, and the state of each."""
    marks = np.random.default_rng(0).standard_normal((len(rows), _DIMENSIONS), np.float32)
    meaning, length, count = np.zeros_like(marks), np.zeros(len(rows)), np.zeros(len(rows))
    for vectors, sizes, present in thread_map(lambda part: _clues(part, rows, marks), parts, "Comparing"):
        meaning += vectors
        length += sizes
        count += present

    def path(part: Edition) -> tuple[np.ndarray, np.ndarray]:
        vectors, sizes, present = _clues(part, rows, marks)  # again, so that memory does not grow by editions
        others = count - present
        judged = np.flatnonzero(present & (others > 0))
        if len(judged) < _FEWEST:
            return judged[:0], np.zeros(0, np.int8)
        partners = np.clip(judged[:, None] + _OFFSETS, 0, len(rows) - 1)
        known = (others[partners] > 0) & (partners - judged[:, None] == _OFFSETS)
        odds = _word_odds(_dots(vectors, _unit(meaning - vectors), judged, partners), known)
        odds += _length_odds(sizes[judged], ((length - sizes) / np.maximum(others, 1))[partners], known)
        # The last state is no match at all. One odd sentence, such as a list of names, says little for it.
        scores = np.column_stack([odds * known, np.minimum(0, odds[:, 0] + _CHANGE / 2)])
        scores[:, 1:] -= _STAY
        return judged, _likeliest(scores, _CHANGE)

    return thread_map(path, chosen, "Looking for shifts")


def _clues(part: Edition, rows: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each sentence's vector, its log length, and whether it exists.

    Every row has a random mark. A sentence's vector sums the marks of the other rows that have its words,
    so it means the same in every language.
    """
    matrix, present = part.matrix(rows), part.offsets[rows + 1] > part.offsets[rows]
    matrix.data[:] = 1
    spread = np.bincount(matrix.indices, minlength=matrix.shape[1])
    matrix, spread = matrix[:, spread > 1], spread[spread > 1]
    weights = (np.log((present.sum() + 1) / (spread + 1)) / np.sqrt(spread + 1)).astype(np.float32)
    mean = present.astype(np.float32) @ marks / np.float32(max(1, present.sum()))
    words = multiply(csr_array(matrix.T), marks) - spread.astype(np.float32)[:, None] * mean
    matrix.data[:] = weights[matrix.indices]
    vectors = multiply(matrix, words)
    vectors -= matrix.sum(axis=1)[:, None] * marks
    sizes = np.log(pc.utf8_length(part.texts(rows)).to_numpy() + 1.0)
    sizes -= sizes[present].sum() / max(1, present.sum())
    return _unit(vectors), sizes * present, present


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-3)[:, None]


def _word_odds(cosines: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Log odds of a translation, with offset 0 as examples of translations and the rest of neighbours."""
    same, other = cosines[:, 0], cosines[:, 1:][known[:, 1:]]
    if not len(other):
        return np.zeros(cosines.shape)
    slope = max(0, same.mean() - other.mean()) / ((same.var() + other.var()) / 2 + 1e-4)
    return np.clip(slope * (cosines - (same.mean() + other.mean()) / 2), -_CLUE, _CLUE)


def _length_odds(sizes: np.ndarray, expected: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Log odds of a translation, whose length is close to its original's (Gale and Church 1993)."""
    gaps = sizes[:, None] - expected
    gaps -= gaps[:, 0].mean()
    # Each stretch is measured at its best offset, so that an edition that is shifted throughout still shows.
    stretches = np.where(known, np.abs(gaps), 1)[: len(gaps) // _FEWEST * _FEWEST].reshape(
        -1, _FEWEST, len(_OFFSETS)
    )
    near = max(0.05, 1.25 * np.median(stretches.mean(1).min(1)))
    far = max(near, sizes.std())
    ratio = np.log(far / near) - (gaps / near) ** 2 / 2 + ((sizes - sizes.mean())[:, None] / far) ** 2 / 2
    return np.minimum(np.logaddexp(ratio, -_CLUE), _CLUE / 2)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _dots(left: np.ndarray, right: np.ndarray, rows: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """dots[i, k] = left[rows[i]] · right[partners[i, k]]"""
    dots = np.zeros(partners.shape)
    for i in range(len(rows)):
        for k in range(partners.shape[1]):
            a, b, total = left[rows[i]], right[partners[i, k]], np.float32(0)
            for d in range(len(a)):
                total += a[d] * b[d]
            dots[i, k] = total
    return dots


@numba.njit(cache=True, nogil=True)
def _likeliest(scores: np.ndarray, change: float) -> np.ndarray:
    """Viterbi: a state for each row of `scores`, for the highest total less `change` for each change."""
    steps, states = scores.shape
    came_from = np.zeros((steps, states), np.int8)
    totals, best = np.zeros(states), 0
    for state in range(1, states):
        totals[state] = -change
    for step in range(steps):
        floor, leader = totals[best] - change, best
        for state in range(states):
            came_from[step, state] = state if totals[state] >= floor else leader
            totals[state] = max(totals[state], floor) + scores[step, state]
        best = 0
        for state in range(states):
            if totals[state] > totals[best]:
                best = state
    path = np.zeros(steps, np.int8)
    best = 0 if totals[0] >= totals[best] - change else best
    for step in range(steps - 1, -1, -1):
        path[step] = best
        best = came_from[step, best]
    return path
