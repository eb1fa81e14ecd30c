"""Vectors laid out in two or three dimensions, by PCA or by UMAP (McInnes et al. 2018).

UMAP is written out here because umap-learn compiles for most of a minute each time that it is imported.
"""

import numba
import numpy as np
from scipy.optimize import curve_fit
from scipy.sparse import coo_array, csr_array

from coco.plumbing.progress import track
from coco.space.linear import pca
from coco.space.vectors import top

_EPOCHS = 300
_REPULSIONS = 5  # random points pushed away, for each pull along an edge


def umap(vectors: np.ndarray, dimensions: int, neighbours: int, min_dist: float, seed: int) -> np.ndarray:
    """A point for each unit row, near those of its `neighbours` nearest rows by cosine."""
    graph, (a, b), rng = _fuzzy_graph(vectors, neighbours), _curve(min_dist), np.random.default_rng(seed)
    points = pca(vectors, dimensions)
    points = (3 * points / points.std(axis=0).clip(1e-9) + rng.normal(0, 1e-3, points.shape)).astype(
        np.float32
    )
    for epoch in track(range(_EPOCHS), "Laying out the map"):
        # An edge is due in as many of the epochs as its weight says.
        due = np.flatnonzero(np.floor((epoch + 1) * graph.data) > np.floor(epoch * graph.data))
        others = rng.integers(0, len(points), (len(due), _REPULSIONS), np.int32)
        _epoch(points, graph.row[due], graph.col[due], others, a, b, np.float32(1 - epoch / _EPOCHS))
    return points


def _fuzzy_graph(vectors: np.ndarray, neighbours: int) -> coo_array:
    """Edges weigh exp(−(distance − least distance) / σ), with σ such that a row sums to log₂ `neighbours`."""
    nearest, distances = [], []
    for start in track(range(0, len(vectors), 1000), "Finding neighbours"):
        cosines = vectors[start : start + 1000] @ vectors.T
        np.fill_diagonal(cosines[:, start:], -2)
        nearest.append(top(cosines, neighbours))
        distances.append(1 - np.take_along_axis(cosines, nearest[-1], 1))
    beyond = np.concatenate(distances)
    beyond -= beyond[:, :1]
    log_sigma = np.full((len(vectors), 1), -4.0)
    for halving in range(16):
        sums = np.exp(-beyond / np.exp(log_sigma)).sum(axis=1, keepdims=True)
        log_sigma -= np.sign(sums - np.log2(neighbours)) * 2 / 2**halving
    weights, starts = np.exp(-beyond / np.exp(log_sigma)), np.arange(len(vectors) + 1) * neighbours
    directed = csr_array((weights.ravel(), np.concatenate(nearest).ravel(), starts), (len(vectors),) * 2)
    return (directed + directed.T - directed * directed.T).tocoo()


def _curve(min_dist: float) -> np.ndarray:
    """a and b such that 1 / (1 + a d²ᵇ) stays near 1 as far as `min_dist`, and then falls exponentially."""
    distances = np.linspace(0, 3, 300)
    wanted = np.exp(-(distances - min_dist).clip(0))
    return curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, wanted)[0].astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _epoch(
    points: np.ndarray,
    heads: np.ndarray,
    tails: np.ndarray,
    others: np.ndarray,
    a: np.float32,
    b: np.float32,
    rate: np.float32,
) -> None:
    """Overwrite `points`: pull each edge's ends together, and push its head from its row of `others`."""
    for edge in range(len(heads)):
        head = heads[edge]
        for step in range(others.shape[1] + 1):
            other = tails[edge] if step == 0 else others[edge, step - 1]
            square = np.float32(1e-9)
            for axis in range(points.shape[1]):
                square += (points[head, axis] - points[other, axis]) ** 2
            power = a * square**b
            force = 2 * b / (1 + power) * (-power / square if step == 0 else 1 / (0.001 + square))
            for axis in range(points.shape[1]):
                move = rate * min(max(force * (points[head, axis] - points[other, axis]), -4), 4)
                points[head, axis] += move
                if step == 0:
                    points[other, axis] -= move
