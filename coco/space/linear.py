"""Small pieces of linear algebra that word, meaning and sentence vectors share."""

import numpy as np
from scipy.sparse import csr_array


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def normalised(matrix: csr_array, order: int = 2) -> csr_array:
    """Rows of positive entries scaled to sum to 1 (`order` 1) or to length 1. Empty rows stay empty."""
    return scale_rows(matrix, matrix.power(order).sum(axis=1).clip(1e-20) ** (-1 / order))


def strongest(matrix: csr_array, k: int) -> csr_array:
    """Only the `k` largest entries of each row, which are all positive."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.argsort(rows + 1 / (2 + matrix.data.astype(float)), kind="stable")
    best = order[np.arange(len(order)) - matrix.indptr[rows] < k]
    return csr_array((matrix.data[best], (rows[best], matrix.indices[best])), matrix.shape)


def orthonormal(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and the singular values, rising. Directions lost in rounding are zero."""
    squares, axes = np.linalg.eigh((columns.T @ columns).astype(float))
    real = squares > max(squares[-1] * 1e-6, 1e-20)
    values = np.sqrt(squares.clip(1e-20))
    return columns @ (axes * real / values).astype(np.float32), (values * real).astype(np.float32)


def rotated(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random rotation. It spreads the variance evenly over the columns, so that a few bits hold each."""
    return rows @ np.linalg.qr(rng.standard_normal((rows.shape[1],) * 2))[0].astype(np.float32)


def pca(vectors: np.ndarray, dimensions: int = 2) -> np.ndarray:
    """The rows' coordinates along their main axes."""
    centred = vectors - vectors.sum(axis=0) / max(len(vectors), 1)
    tall = len(centred) > centred.shape[1]  # then the square matrix is the smaller, and has the same axes
    axes = np.linalg.svd(centred.T @ centred if tall else centred, False, hermitian=tall).Vh[:dimensions].T
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return np.pad(centred @ axes, [(0, 0), (0, dimensions - axes.shape[1])])
