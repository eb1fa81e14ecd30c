"""Maps between spaces, the word matches that they are fitted to, and an SVD. Vectors are rows."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr

from coco.space.vectors import unit

_NEIGHBOURS = 10
_BLOCK = 2048  # rows compared at a time, which bounds memory


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal W that brings `source @ W` nearest to `target`."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right


def cca_map(source: np.ndarray, target: np.ndarray, ridge: float = 1e-3) -> np.ndarray:
    """AB⁻¹, where CCA projects centred `source` by A and `target` by B: into one space and out again.

    That is to whiten the source, rotate it, and give it the target's covariance.
    """

    def root(rows: np.ndarray) -> np.ndarray:
        values, axes = np.linalg.eigh(np.float64(rows.T @ rows))
        return axes * np.sqrt(values.clip(0) + ridge * values.mean() + 1e-12) @ axes.T

    whiten, colour = np.linalg.inv(root(source)), root(target)
    return whiten @ procrustes(source @ whiten, target @ np.linalg.inv(colour)) @ colour


def leading_vectors(
    multiply: Callable[[np.ndarray], np.ndarray], size: int, count: int, seed: int
) -> np.ndarray:
    """U√Σ from the SVD of a symmetric matrix, known by its products, by subspace iteration."""
    product = multiply(np.random.default_rng(seed).standard_normal((size, min(count + 20, size)), np.float32))
    for _ in range(8):
        basis = qr(product, mode="economic")[0]
        product = multiply(basis)
    values, axes = np.linalg.eigh(basis.T @ product)
    order = np.argsort(-abs(values))[:count]
    vectors = basis @ (axes[:, order] * abs(values[order]) ** 0.5)
    return np.pad(vectors, ((0, 0), (0, count - len(order))))  # a small matrix has too few


def csls_matches(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each source row, the target row with the highest 2·cos(x, y) − r(x) − r(y).

    r is the mean cosine to the ten nearest words of the other language, which holds back words that are
    near everything. r(x) is the same for every y, so it is not needed.
    """
    source, target, k = unit(source), unit(target), min(_NEIGHBOURS, len(source))
    crowding = np.concatenate(
        [np.partition(rows @ source.T, -k)[:, -k:].mean(axis=1) for rows in _blocks(target)]
    )
    return np.concatenate([(rows @ target.T - crowding / 2).argmax(axis=1) for rows in _blocks(source)])


def mutual_matches(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The source and target rows that are each other's CSLS match."""
    there, back = csls_matches(source, target), csls_matches(target, source)
    rows = np.flatnonzero(back[there] == np.arange(len(source)))
    return rows, there[rows]


def match_quality(source: np.ndarray, target: np.ndarray) -> float:
    """The mean cosine of the CSLS matches: a way to choose between maps without a dictionary."""
    return float((unit(source) * unit(target)[csls_matches(source, target)]).sum(axis=1).mean())


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
