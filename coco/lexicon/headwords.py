"""The evidence that a form is the one that a dictionary would list.

Such a form tends to be short and common, to be part of the other forms, and to be linked to bare forms in the
pivots. One rare word shows little of that, so each form also gets the habits of all that end or begin alike.
"""

from collections.abc import Iterator

import numba
import numpy as np

from coco.corpus.edition import Edition
from coco.lexicon.pairs import Pairs, Spellings, edges

_EDGES = (-1, -3, 2)  # the last letter, the last three, and the first two
_GOVERNORS = 150  # the commonest words, among which are those that call for a case or a mood
_CHUNK = 1_000_000  # tokens


def headword_evidence(
    part: Edition, spellings: Spellings, pairs: Pairs, home: np.ndarray, pivot_affixes: np.ndarray
) -> np.ndarray:
    """Forms × signs. `pivot_affixes` is how much longer each form's partners are than their lexemes' mean."""
    forms, counts = len(home), part.counts
    size = np.bincount(home, minlength=forms)[home]
    length = np.diff(
        np.append(0, np.cumsum(spellings.bits[spellings.letters], dtype=float))[spellings.offsets]
    )
    within = home[pairs.forms[0]] == home[pairs.forms[1]]
    ends, affixes = pairs.forms[:, within], pairs.affixes[:, within]
    compared = np.bincount(ends.ravel(), minlength=forms) + 1
    contained = np.bincount(ends[affixes == 0], minlength=forms) / compared
    typical = np.bincount(ends.ravel(), np.tile(pairs.overlap[within], 2), forms) / compared
    signs = np.array(
        [np.log(counts), length / 10, contained, typical, pivot_affixes, *_company(part, spellings)]
    )
    signs -= [np.bincount(home, sign, forms)[home] / size for sign in signs]
    columns = [np.log(size), np.log(counts), np.log(compared / size), *signs]
    for sign in (signs[0], -signs[1]):
        most = np.zeros(forms)
        np.maximum.at(most, home, sign)
        columns.append(sign - most[home])
    columns += list(_contrasts(ends, affixes, np.ascontiguousarray(signs.T), counts).T)
    weight = 1 - 1 / size
    weighted = signs * weight
    for edge in _EDGES:
        alike = edges(spellings, edge)
        total = np.bincount(alike, weight) + 3
        columns += [(np.bincount(alike, sign) / total)[alike] for sign in weighted]
        columns.append(np.log(total / (weight.sum() + 3))[alike])
    return np.array(columns, np.float32).T


@numba.njit(cache=True, nogil=True)
def _contrasts(ends: np.ndarray, affixes: np.ndarray, signs: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How each form should differ from the rest of its group, by all pairs that exchange the same affixes.

    A bare stem is the headword beside one set of endings and a genitive plural beside another.
    """
    slots = 4 * ends.shape[1] + 1
    sums, totals = np.zeros((slots, signs.shape[1]), np.float32), np.full(slots, 3.0)
    found, weights = np.zeros(signs.shape), np.full(len(signs), 0.1)
    for tallied in (False, True):
        for pair in range(ends.shape[1]):
            for side in range(2):
                form, other = ends[side, pair], ends[1 - side, pair]
                slot = (3 * affixes[side, pair] + affixes[1 - side, pair]) % slots
                if tallied:
                    weight = np.sqrt(counts[other])
                    weights[form] += weight
                    for sign in range(signs.shape[1]):
                        found[form, sign] += weight * sums[slot, sign] / totals[slot]
                else:
                    totals[slot] += 1
                    for sign in range(signs.shape[1]):
                        sums[slot, sign] += signs[form, sign] - signs[other, sign]
    return found / weights.reshape(-1, 1)


def _company(part: Edition, spellings: Spellings) -> list[np.ndarray]:
    """How often each form opens a sentence, how common its neighbours are, and how they govern its ending."""
    tokens, forms = part.tokens, len(part.counts)
    signs = [5 * np.bincount(tokens[part.offsets[:-1][part.lengths > 0]], minlength=forms)]
    commonness = np.log(part.counts) - np.average(np.log(part.counts), weights=part.counts)
    ending = edges(spellings, -1)
    for side in ((tokens[1:], tokens[:-1]), (tokens[:-1], tokens[1:])):
        met = np.zeros((ending.max() + 1, _GOVERNORS), int)
        for _, _, cell in _in_chunks(*side, ending):
            met += np.bincount(cell, minlength=met.size).reshape(met.shape)
        expected = np.outer(met.sum(axis=1), met.sum(axis=0)) / len(tokens)
        governed, sums = np.log((met + 2) / (expected + 2)).clip(0).ravel(), np.zeros((2, forms))
        for own, beside, cell in _in_chunks(*side, ending):
            sums += np.bincount(own, commonness[beside], forms), np.bincount(own, 3 * governed[cell], forms)
        signs += list(sums)
    return [sign / (part.counts + 1) for sign in signs]


def _in_chunks(own: np.ndarray, beside: np.ndarray, ending: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Some tokens, their neighbours, and a number for each one's ending with its neighbour."""
    for start in range(0, len(own), _CHUNK):
        here, there = own[start : start + _CHUNK], beside[start : start + _CHUNK]
        yield here, there, ending[here] * _GOVERNORS + np.minimum(there, _GOVERNORS - 1)
