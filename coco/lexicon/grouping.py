"""Average-link clustering of forms, from the probability that each candidate pair is one word."""

import numba
import numpy as np
from scipy.sparse import csr_array

_BARS = (0.8, 0.65, 0.5, 0.35)  # sure groups form first
_UNSEEN = 0.2  # how far pairs that were never candidates count against joining two groups


def group(first: np.ndarray, second: np.ndarray, probability: np.ndarray, forms: int) -> np.ndarray:
    """For each form, one form of its group, which is the same for the whole group."""
    both = np.append(first, second), np.append(second, first)
    graph = csr_array((np.tile(probability, 2), both), (forms, forms))
    likely = np.flatnonzero(probability >= _BARS[-1])
    likely = likely[np.argsort((255 * (1 - probability[likely])).astype(np.uint8), kind="stable")]
    starts, others = graph.indptr.astype(np.int32), graph.indices.astype(np.int32)
    return _merge(first[likely], second[likely], probability[likely], starts, others, graph.data)


@numba.njit(cache=True, nogil=True)
def _merge(
    first: np.ndarray,
    second: np.ndarray,
    likely: np.ndarray,
    starts: np.ndarray,
    others: np.ndarray,
    probability: np.ndarray,
) -> np.ndarray:
    """Go through the likely pairs, best first, and join their groups if all pairs between the two agree."""
    forms = len(starts) - 1
    home, size = np.arange(forms), np.ones(forms, np.int64)
    following = np.arange(forms)  # each group is a ring
    for bar in _BARS:
        for pair in range(len(first)):
            small, large = home[first[pair]], home[second[pair]]
            if small == large or likely[pair] < bar:
                continue
            if size[small] > size[large]:
                small, large = large, small
            total, seen, form = 0.0, 0, small
            for _ in range(size[small]):
                for entry in range(starts[form], starts[form + 1]):
                    if home[others[entry]] == large:
                        total, seen = total + probability[entry], seen + 1
                form = following[form]
            if total / seen * (seen / (size[small] * size[large])) ** _UNSEEN < bar:
                continue
            for _ in range(size[small]):
                home[form], form = large, following[form]
            following[small], following[large] = following[large], following[small]
            size[large] += size[small]
    return home
