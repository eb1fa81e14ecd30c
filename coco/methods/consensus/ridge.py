"""Sentence similarity by shared words and character n-grams, and the linear algebra on it.

With B as sentences × words and G as words × features, the kernel is K = B G Gᵀ Bᵀ. It is never formed.
"""

from collections.abc import Sequence

import numba
import numpy as np
from scipy.sparse import csr_array

from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.plumbing.sparse import multiply
from coco.space.linear import orthonormal, rotated, scale_rows
from coco.space.vectors import unit

_TILE = 64  # columns worked on together, so that an edition's rows stay in the cache
_DEFLATED = 32  # eigenvalues


class Kernel:
    """One edition's K, with each sentence at unit length; a sentence that it lacks has a zero row."""

    def __init__(self, bags: csr_array, features: csr_array) -> None:
        self.features = _merged(features)
        lengths = _sentence_lengths(bags.indptr, bags.indices, bags.data, *_parts(self.features))
        self.scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        self.bags = scale_rows(bags, self.scales)
        self.bags_t, self.features_t = csr_array(self.bags.T), csr_array(self.features.T)

    def words(self, duals: np.ndarray) -> np.ndarray:
        """G Gᵀ Bᵀ `duals`: a row for each word."""
        return multiply(self.features, multiply(self.features_t, multiply(self.bags_t, duals)))

    def __call__(self, columns: np.ndarray) -> np.ndarray:
        return multiply(self.bags, self.words(columns))


def _parts(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    return matrix.indptr, matrix.indices, matrix.data, matrix.shape[1]


def _merged(features: csr_array) -> csr_array:
    """The same G Gᵀ from fewer columns: features that the same words have, in the same way, become one."""
    probe = np.random.default_rng(0).random(features.shape[0])
    sizes = np.sqrt(np.bincount(features.indices, features.data.astype(float) ** 2, features.shape[1]))
    pattern = features.sign().T @ probe
    _, first, group = np.unique(pattern, return_index=True, return_inverse=True)
    boost = np.sqrt(np.bincount(group, sizes**2)) / sizes[first].clip(1e-20)
    order = np.argsort(first)
    return csr_array(scale_rows(csr_array(features.T)[first[order]], boost[order]).T)


@numba.njit(cache=True, nogil=True)
def _sentence_lengths(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    width: int,
) -> np.ndarray:
    """The length of each row of B G."""
    lengths, total = np.zeros(len(starts) - 1, np.float32), np.zeros(width, np.float32)
    for row in range(len(lengths)):
        for at in range(starts[row], starts[row + 1]):
            for k in range(indptr[words[at]], indptr[words[at] + 1]):
                total[indices[k]] += counts[at] * data[k]
        for at in range(starts[row], starts[row + 1]):
            for k in range(indptr[words[at]], indptr[words[at] + 1]):
                lengths[row] += total[indices[k]] ** 2
                total[indices[k]] = 0
    return np.sqrt(lengths)


def tiles(matrix: np.ndarray) -> list[np.ndarray]:
    return [np.ascontiguousarray(matrix[:, at : at + _TILE]) for at in range(0, matrix.shape[1], _TILE)]


def principal_sentences(kernels: Sequence[Kernel], dimensions: int, rounds: int, seed: int) -> np.ndarray:
    """A unit row a sentence: its principal components under the sum of `kernels`, by subspace iteration."""
    rng = np.random.default_rng(seed)
    present = sum(kernel.scales > 0 for kernel in kernels)
    # A sentence counts the same however many editions have it.
    weights = (np.sign(present) / np.sqrt(np.maximum(present, 1))).astype(np.float32)[:, None]
    covered = weights > 0

    def centred(columns: np.ndarray) -> np.ndarray:
        return (columns - columns.mean(axis=0, where=covered)) * covered if covered.sum() > 2 else columns

    def apply(tile: np.ndarray) -> np.ndarray:
        weighted = tile * weights
        return centred(sum(kernel(weighted) for kernel in kernels) * weights)

    basis = centred(rng.standard_normal((len(weights), dimensions), np.float32))
    for _ in track(range(rounds), "Finding what sentences mean"):
        basis, values = orthonormal(np.hstack(list(thread_map(apply, tiles(basis)))))
    return unit(rotated(basis * np.sqrt(values), rng))


def ridge(kernel: Kernel, targets: np.ndarray, penalty: float, steps: int) -> np.ndarray:
    """Solve (K + penalty I) A = targets, by conjugate gradients with K's largest eigenvalues deflated."""
    basis = np.random.default_rng(0).standard_normal((len(targets), _DEFLATED), np.float32)
    basis[:, : targets.shape[1]] = targets[:, :_DEFLATED]  # targets lie near the leading eigenvectors already
    for _ in range(2):
        basis, _values = orthonormal(kernel(basis))
    values, axes = np.linalg.eigh(basis.T @ kernel(basis))
    basis = basis @ axes
    shrunk = basis * ((values[0] + penalty) / (values + penalty) - 1).astype(np.float32)

    def solve(residual: np.ndarray) -> np.ndarray:
        duals, direction = np.zeros_like(residual), np.zeros_like(residual)
        before = np.ones(residual.shape[1], np.float32)
        for _ in range(steps):
            correction = shrunk @ (basis.T @ residual)
            before = _redirect(direction, residual, correction, before)
            _advance(duals, residual, direction, kernel(direction), np.float32(penalty), before)
        return duals

    return np.hstack([solve(tile) for tile in tiles(targets * (kernel.scales > 0)[:, None])])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _redirect(
    direction: np.ndarray, residual: np.ndarray, correction: np.ndarray, before: np.ndarray
) -> np.ndarray:
    """With z = r + correction, set p ← z + (rᵀz / before) p in each column, and return rᵀz."""
    now = np.zeros_like(before)
    for i in range(len(residual)):
        for j in range(len(now)):
            now[j] += residual[i, j] * (residual[i, j] + correction[i, j])
    momentum = now / np.maximum(before, np.float32(1e-20))
    for i in range(len(residual)):
        for j in range(len(now)):
            direction[i, j] = residual[i, j] + correction[i, j] + momentum[j] * direction[i, j]
    return now


@numba.njit(cache=True, nogil=True, fastmath=True)
def _advance(
    duals: np.ndarray,
    residual: np.ndarray,
    direction: np.ndarray,
    image: np.ndarray,
    penalty: np.float32,
    rz: np.ndarray,
) -> None:
    """With q = image + penalty p and step = rz / pᵀq, set a += step p and r −= step q in each column."""
    curve = np.zeros_like(rz)
    for i in range(len(residual)):
        for j in range(len(rz)):
            curve[j] += direction[i, j] * (image[i, j] + penalty * direction[i, j])
    step = rz / np.maximum(curve, np.float32(1e-20))
    for i in range(len(residual)):
        for j in range(len(rz)):
            duals[i, j] += step[j] * direction[i, j]
            residual[i, j] -= step[j] * (image[i, j] + penalty * direction[i, j])
