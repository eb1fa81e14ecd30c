"""The objective of Ferreira, Martins and Almeida (2016): a source-language loss plus a co-regulariser.

The unknowns P, Q₁, …, Q_R (Eq. 8 and 9) are stacked in one matrix, with a row a word of each edition.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from coco.methods.joint.steps import L1, L2, NS, distances
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.sparse import LANES, add_transposed, multiply

REGULARIZERS = {"l2": L2, "l1": L1, "ns": NS}


@dataclass(frozen=True, eq=False)
class Pairs:
    """Parallel text: sentences × words for the source, then for each target, with rows in one order."""

    bags: Sequence[csr_array]

    @classmethod
    def shuffled(cls, bags: Sequence[csr_array], seed: int, most: int | None = None) -> Pairs:
        """The source's sentences in random order, so that any run of rows is a fair mini-batch."""
        order = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(bags[0].indptr)))[:most]
        return cls([bag[order].astype(np.float32, copy=False) for bag in bags])

    def __len__(self) -> int:
        return self.bags[0].shape[0]

    @cached_property
    def spans(self) -> list[slice]:
        """Each edition's rows of the stacked matrix."""
        ends = np.cumsum([bag.shape[1] for bag in self.bags])
        return [slice(end - bag.shape[1], end) for bag, end in zip(self.bags, ends, strict=True)]

    @cached_property
    def shared(self) -> list[np.ndarray]:
        """For each target, whether both it and the source have each sentence."""
        source, *targets = (np.diff(bag.indptr) > 0 for bag in self.bags)
        return [source & target for target in targets]

    @cached_property
    def stiffness(self) -> np.ndarray:
        """The diagonal of the Hessian of Eq. 5, summed over the targets."""
        shares = [shared / max(shared.sum(), 1) for shared in self.shared]
        return np.concatenate(
            [share @ bag.power(2) for share, bag in zip([sum(shares), *shares], self.bags, strict=True)]
        )


class Loss(Protocol):
    """The task: a convex function of the source's vectors P, which come `padded`."""

    @property
    def dimensions(self) -> int: ...

    @property
    def stiffness(self) -> np.ndarray | float:
        """Roughly the diagonal of the Hessian, one number a word."""

    def batches(self, size: int, most: int, rng: np.random.Generator) -> Sequence[Loss]:
        """At `most` so many estimates of this loss, from about `size` examples each if that allows."""

    def __call__(self, vectors: np.ndarray, gradient: np.ndarray) -> float:
        """The loss. Its gradient is added to `gradient`."""

    def slope(self, vectors: np.ndarray, direction: np.ndarray) -> Callable[[float], float]:
        """The derivative in t of the loss at `vectors` + t × `direction`."""


def padded(rows: np.ndarray) -> np.ndarray:
    """`rows` in float32, with zero columns up to a width that multiplies quickly. A fit leaves them zero."""
    return np.pad(np.ascontiguousarray(rows, np.float32), [(0, 0), (0, -rows.shape[1] % LANES)])


@dataclass(frozen=True, eq=False)
class Logistic:
    """Eq. 7 with W = PV. A document with several labels adds a term for each."""

    documents: csr_array  # documents × source words, float32
    truth: np.ndarray  # documents × labels, 0 or 1
    v: np.ndarray  # K × labels

    @property
    def dimensions(self) -> int:
        return len(self.v)

    @property
    def stiffness(self) -> np.ndarray:
        return self.documents.power(2).mean(axis=0) * (self.v**2).mean() / 4

    def batches(self, size: int, most: int, rng: np.random.Generator) -> Sequence[Loss]:
        parts = np.array_split(rng.permutation(len(self.truth)), min(-(-len(self.truth) // size), most))
        return [Logistic(self.documents[rows], self.truth[rows], self.v) for rows in parts]

    def __call__(self, vectors: np.ndarray, gradient: np.ndarray) -> float:
        logs = log_softmax(self._scores(vectors), axis=1)
        add_transposed(self.documents, padded(self._errors(np.exp(logs)) @ self.v.T), gradient)
        return float(-(self.truth * logs).sum() / len(logs))

    def slope(self, vectors: np.ndarray, direction: np.ndarray) -> Callable[[float], float]:
        scores, change = self._scores(vectors), self._scores(direction)
        return lambda t: float(np.vdot(self._errors(softmax(scores + t * change, axis=1)), change))

    def _scores(self, vectors: np.ndarray) -> np.ndarray:
        return multiply(self.documents, vectors)[:, : len(self.v)] @ self.v

    def _errors(self, chances: np.ndarray) -> np.ndarray:
        """The gradient for the scores."""
        return (chances * self.truth.sum(axis=1, keepdims=True) - self.truth) / len(chances)


class Reconstruction:
    """Eq. 10, divided by the number of source words as in the authors' code."""

    def __init__(self, pretrained: np.ndarray) -> None:
        self.pretrained, self.dimensions = padded(pretrained), pretrained.shape[1]
        self.stiffness = 1 / len(pretrained)

    def batches(self, size: int, most: int, rng: np.random.Generator) -> Sequence[Loss]:
        return [self]

    def __call__(self, vectors: np.ndarray, gradient: np.ndarray) -> float:
        gap = vectors - self.pretrained
        gradient += gap * self.stiffness
        return float(np.vdot(gap, gap)) * self.stiffness / 2

    def slope(self, vectors: np.ndarray, direction: np.ndarray) -> Callable[[float], float]:
        start, growth = (float(np.vdot(rows, direction)) for rows in (vectors - self.pretrained, direction))
        return lambda t: (start + t * growth) * self.stiffness


def label_matrix(dimensions: int, labels: int, seed: int) -> np.ndarray:
    """The fixed V: the identity when K = L, and otherwise Gaussian with variance 0.1."""
    if dimensions < labels:
        raise CocoError(f"dimensions must be at least the number of labels, {labels}, not {dimensions}.")
    if dimensions == labels:
        return np.eye(labels)
    return np.random.default_rng(seed).normal(0, 0.1**0.5, (dimensions, labels))


@dataclass(frozen=True, eq=False)
class Objective:
    """Eq. 8: μ R(P, Q) + loss(P) + μ_source ‖P‖² / 2 + μ_target ‖Q‖² / 2, with R summed over the targets."""

    pairs: Pairs
    loss: Loss
    regularizer: str
    mu: float
    mu_source: float | np.ndarray  # conjugate gradients also take one for each source word
    mu_target: float
    margin: float = 1.0
    negatives: int = 10

    def __post_init__(self) -> None:
        require_at_least(
            0,
            mu=self.mu,
            mu_source=float(np.min(self.mu_source)),
            mu_target=self.mu_target,
            margin=self.margin,
        )
        require_at_least(1, negatives=self.negatives)

    def zeros(self) -> np.ndarray:
        """A stacked matrix, `padded`."""
        return np.zeros((self.pairs.spans[-1].stop, -(-self.loss.dimensions // LANES) * LANES), np.float32)

    def source(self, vectors: np.ndarray) -> np.ndarray:
        """P with its padding, as a view."""
        return vectors[self.pairs.spans[0]]

    def split(self, vectors: np.ndarray) -> list[np.ndarray]:
        """P, Q₁, …, Q_R, as views."""
        return [vectors[span, : self.loss.dimensions] for span in self.pairs.spans]

    @cached_property
    def decay(self) -> np.ndarray:
        """μ_source or μ_target for each row, as a column."""
        decay = np.full((self.pairs.spans[-1].stop, 1), self.mu_target, np.float32)
        decay[self.pairs.spans[0], 0] = self.mu_source
        return decay

    def __call__(self, vectors: np.ndarray, seed: int = 0) -> tuple[float, np.ndarray]:
        """The value and the gradient on all the data. `seed` draws the negatives."""
        gradient = self.decay * vectors
        value = float(np.vdot(gradient, vectors)) / 2
        value += self.coregularize(vectors, gradient, 0, len(self.pairs), np.random.default_rng(seed))
        return value + self.loss(self.source(vectors), self.source(gradient)), gradient

    def coregularize(
        self, vectors: np.ndarray, gradient: np.ndarray, start: int, end: int, rng: np.random.Generator
    ) -> float:
        """μ R on the sentences from `start` to `end`. Its gradient is added to `gradient`."""
        kind, (home, *spans) = REGULARIZERS[self.regularizer], self.pairs.spans
        (source, *targets), batch = self.pairs.bags, slice(start, end)
        here = multiply(source, vectors[home], batch)
        total, pulls = 0.0, np.zeros_like(here)
        for target, span, shared in zip(targets, spans, self.pairs.shared, strict=True):
            rows = np.flatnonzero(shared[batch])
            noise = draw_noise(len(rows), self.negatives if kind == NS else 0, rng)
            scale = self.mu * len(self.pairs) / (end - start) / max(int(np.count_nonzero(shared)), 1)
            there = multiply(target, vectors[span], batch)
            value, to_source, to_target = distances(kind, here, there, rows, noise, float(self.margin), scale)
            add_transposed(target, to_target, gradient[span], batch)
            total, pulls = total + value, pulls + to_source
        add_transposed(source, pulls, gradient[home], batch)
        return total


def draw_noise(pairs: int, negatives: int, rng: np.random.Generator) -> np.ndarray:
    """How far round a batch of `pairs` each negative lies. A lone pair has none."""
    return rng.integers(1, max(pairs, 2), negatives if pairs > 1 else 0)
