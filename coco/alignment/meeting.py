"""From anchors to links: two tokens meet where they have the same partner in a pivot.

One word is often put to a hundred editions, in a few sentences each. Those sentences are therefore laid end
to end and linked in one pass, which costs a fraction of a hundred small passes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coco.alignment.anchors import FULL, along
from coco.corpus.corpus import Corpus
from coco.plumbing.derived import Arrays

_DOUBT = 0.1  # added to a token's best support, so that the best of a poor lot is no sure link
_SURE = 0.55  # the least probability of a link that we stand by
_CHUNK = 2000  # sentences, whose arrays stay in the cache


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Runs of sentences, each run from one edition. A token's number is its position among them all."""

    editions: Sequence[str]  # of each run
    bounds: np.ndarray  # the sentences at which the runs start and end
    rows: np.ndarray  # of each sentence
    starts: np.ndarray  # its place in its own edition's tokens
    lengths: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, editions: Sequence[str], rows: Sequence[np.ndarray]) -> "Excerpt":
        offsets = [corpus[edition].offsets for edition in editions]
        starts = np.concatenate([own[at] for own, at in zip(offsets, rows, strict=True)])
        ends = np.concatenate([own[1:][at] for own, at in zip(offsets, rows, strict=True)])
        return cls(editions, np.cumsum([0, *map(len, rows)]), np.concatenate(rows), starts, ends - starts)

    @cached_property
    def offsets(self) -> np.ndarray:
        """The number of each sentence's first token, and last how many there are."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def places(self) -> np.ndarray:
        """Each token's place in its own edition."""
        return np.arange(self.offsets[-1]) + np.repeat(self.starts - self.offsets[:-1], self.lengths)

    def runs(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each run's edition and places."""
        ends = pairwise(self.offsets[self.bounds].tolist())
        return ((name, self.places[a:b]) for name, (a, b) in zip(self.editions, ends, strict=True))

    def cut(self, first: int, last: int) -> "Excerpt":
        """The sentences `first:last`."""
        bounds = self.bounds.clip(first, last) - first
        kept = np.flatnonzero(np.diff(bounds)).tolist()
        sentences = (column[first:last] for column in (self.rows, self.starts, self.lengths))
        return Excerpt([self.editions[run] for run in kept], np.append(bounds[kept], bounds[-1]), *sentences)


class Met(NamedTuple):
    """One entry a link between two excerpts, whose tokens it gives by number."""

    source: np.ndarray
    target: np.ndarray
    probability: np.ndarray


def meet(
    pivots: Sequence[np.ndarray], anchors: Callable[[str], Arrays], source: Excerpt, target: Excerpt
) -> Met:
    """The links between two excerpts of the same rows, one of which must be from a single edition.

    `pivots` has the offsets of each pivot, and `anchors` gives an edition's stored anchors.
    """
    if len(set(target.editions)) > 1:
        there, here, probability = meet(pivots, anchors, target, source)
        return Met(here, there, probability)
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32))]
    for at in range(0, len(source.rows), _CHUNK):
        here, there, probability = _meet(
            pivots, anchors, source.cut(at, at + _CHUNK), target.cut(at, at + _CHUNK)
        )
        found.append((here + source.offsets[at], there + target.offsets[at], probability))
    return Met(*map(np.concatenate, zip(*found, strict=True)))


def _meet(pivots: Sequence[np.ndarray], anchors: Callable[[str], Arrays], many: Excerpt, one: Excerpt) -> Met:
    """A link's support is the mean over pivots of the probability that both tokens have one partner.

    Its probability is that support, as a share of the best that either token has.
    """
    rows, first, distinct = np.unique(one.rows, return_index=True, return_inverse=True)
    once = Excerpt(one.editions[:1], np.array([0, len(rows)]), rows, one.starts[first], one.lengths[first])
    lengths = np.array([offsets[rows + 1] - offsets[rows] for offsets in pivots])
    slots = np.cumsum(lengths).reshape(lengths.shape) - lengths + 1  # numbers the pivots' tokens; 0 is none
    size = lengths.sum() + 1
    left = _partners(anchors, many, lengths[:, distinct], slots[:, distinct], size)
    right = _partners(anchors, once, lengths, slots, size)
    right.eliminate_zeros()
    met = left @ right.T

    here = np.repeat(np.arange(met.shape[0]), np.diff(met.indptr))
    each = np.diff(met.indptr[many.offsets])
    there = met.indices + np.repeat(one.offsets[:-1] - once.offsets[distinct], each)
    support = met.data / np.repeat(np.count_nonzero(lengths, axis=0).astype(np.float32)[distinct], each)
    best = np.zeros(many.offsets[-1], np.float32), np.zeros(one.offsets[-1], np.float32)
    np.maximum.at(best[0], here, support)
    np.maximum.at(best[1], there, support)
    probability = (1 + _DOUBT) * support / np.sqrt((best[0][here] + _DOUBT) * (best[1][there] + _DOUBT))
    sure = np.flatnonzero(probability > _SURE)
    return Met(here[sure], there[sure], probability[sure].clip(max=1))


def _partners(
    anchors: Callable[[str], Arrays], text: Excerpt, lengths: np.ndarray, slots: np.ndarray, size: int
) -> csr_array:
    """Tokens × the pivots' tokens: the probability of being partners. The arrays are pivots × sentences."""
    stored = [(anchors(edition), places) for edition, places in text.runs()]
    strengths, shifts = (
        np.concatenate([arrays[name].take(places, axis=0) for arrays, places in stored])
        for name in ("strengths", "shifts")
    )
    position, length = text.places - np.repeat(text.starts, text.lengths), text.lengths.repeat(text.lengths)
    columns = np.empty(shifts.shape, np.int32)
    diagonal = along(position, length, lengths.repeat(text.lengths, axis=1))
    np.add(diagonal, slots.repeat(text.lengths, axis=1), out=columns.T)
    columns += shifts
    columns *= strengths > 0
    ends = np.arange(0, columns.size + 1, len(lengths), dtype=np.int32)
    return csr_array((strengths.ravel() / np.float32(FULL), columns.ravel(), ends), (len(columns), size))
