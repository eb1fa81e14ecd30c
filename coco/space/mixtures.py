"""Vectors that are never stored: each is a weighted sum of a few rows of a basis that all editions share."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from coco.plumbing.derived import Arrays
from coco.space.linear import scale_rows
from coco.space.vectors import code_of_one, cosines, unit

_FEW = 16  # rows or queries, for which no compiled code is loaded
_BLOCK = 4096  # rows summed at a time


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Row i is `weights[i] @ basis`, which has length 1 unless it has no weights."""

    weights: csr_array
    basis: np.ndarray  # unit rows in fixed point

    # One query is often put to every edition in turn, and meets the same basis each time.
    _latest: ClassVar[tuple[weakref.ref, np.ndarray, np.ndarray] | None] = None

    @classmethod
    def of(cls, weights: csr_array, basis: np.ndarray) -> Mixtures:
        """The directions of `weights @ basis`."""
        blocks = (_sums(weights[at : at + _BLOCK], basis) for at in range(0, weights.shape[0], _BLOCK))
        lengths = np.concatenate([np.linalg.norm(block, axis=1) for block in blocks])
        factors = np.divide(code_of_one(basis), lengths, out=np.zeros_like(lengths), where=lengths > 0)
        return cls(scale_rows(weights, factors), basis)

    @classmethod
    def from_arrays(cls, arrays: Arrays, basis: np.ndarray) -> Mixtures:
        parts = arrays["weights"].astype(np.float32), arrays["columns"].astype(np.int32), arrays["starts"]
        weights = csr_array(parts, (len(arrays["starts"]) - 1, len(basis)))
        weights.check_format()  # compiled loops index with these arrays, unchecked
        return cls(weights, basis)

    def to_arrays(self) -> Arrays:
        return {
            "weights": self.weights.data.astype(np.float16),
            "columns": self.weights.indices.astype(np.min_scalar_type(len(self.basis))),
            "starts": self.weights.indptr.astype(np.int32),
        }

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray:
        if isinstance(rows, slice):
            return unit(_sums(self.weights[rows], self.basis))
        chosen = np.ravel(rows)
        if len(chosen) > _FEW:
            sums = _sums(self.weights[chosen], self.basis)
        else:
            sums = np.array([_sum(self.weights, row, self.basis) for row in chosen.tolist()])
        return unit(sums.reshape(-1, self.basis.shape[1])).reshape(*np.shape(rows), self.basis.shape[1])

    def cosines(self, queries: np.ndarray) -> np.ndarray:
        if len(queries) > _FEW:
            starts = range(0, self.weights.shape[0], _BLOCK)
            return np.hstack([queries @ self.vectors(slice(at, at + _BLOCK)).T for at in starts]).clip(-1, 1)
        latest = Mixtures._latest
        if latest is None or latest[0]() is not self.basis or not np.array_equal(latest[1], queries):
            latest = Mixtures._latest = (
                weakref.ref(self.basis),
                queries.copy(),
                cosines(queries, self.basis).T,
            )
        return (self.weights @ latest[2]).T.clip(-1, 1)


def _sums(weights: csr_array, basis: np.ndarray) -> np.ndarray:
    if weights.shape[0] > _FEW:
        from coco.plumbing.sparse import multiply

        return multiply(weights, basis)
    sums = [_sum(weights, row, basis) for row in range(weights.shape[0])]
    return np.array(sums, np.float32).reshape(-1, basis.shape[1])


def _sum(weights: csr_array, row: int, basis: np.ndarray) -> np.ndarray:
    own = slice(weights.indptr[:-1][row], weights.indptr[1:][row])
    return (weights.data[own, None] * basis.take(weights.indices[own], axis=0)).sum(axis=0)
