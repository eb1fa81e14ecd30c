"""The word aligner, on two editions: a first pass finds each edition's stems, and a second the links."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from threading import Semaphore

import numpy as np
from scipy.sparse import coo_array, csr_array

from coco.alignment.batches import batches, lay_out
from coco.alignment.model import Candidates, align_batch
from coco.alignment.sizes import batches_at_once
from coco.alignment.stems import Stemmed, learn_stems, stemmed
from coco.corpus.edition import Edition
from coco.plumbing.cluster import spread_map

ROUNDS = 3
_STEM_BATCHES = 2  # of a long corpus, which are enough to learn its stems from
_AT_ONCE = Semaphore(batches_at_once())  # batches, however many editions are being aligned


def candidates(
    pairs: Sequence[tuple[Stemmed, Stemmed]], rounds: int, label: str | None = None, most: int | None = None
) -> Iterator[tuple[int, Candidates]]:
    """The number of a pair and its possible links, a batch at a time, and for at `most` so many of each."""
    jobs = [
        (number, pieces)
        for number, (source, target) in enumerate(pairs)
        for pieces in batches(source.offsets, target.offsets)[:most]
    ]
    return spread_map(partial(_align, pairs, rounds), jobs, label)


def _align(
    pairs: Sequence[tuple[Stemmed, Stemmed]], rounds: int, job: tuple[int, np.ndarray]
) -> tuple[int, Candidates]:
    number, pieces = job
    with _AT_ONCE:
        return number, align_batch(lay_out(pieces), *pairs[number], rounds)


def first_pass(source: Stemmed, target: Stemmed) -> csr_array:
    """Source words × target words: rough counts of the surer links, from which `learn_stems` learns."""
    pair = source._replace(stems=None), target._replace(stems=None)
    found = candidates([pair], 1, most=_STEM_BATCHES)
    return _count(source, target, (links._replace(probability=links.probability**2) for _, links in found))


def with_stems(source: Edition, target: Edition) -> tuple[Stemmed, Stemmed]:
    """Two editions, each with the stems that the other shows."""
    here, there = stemmed(source), stemmed(target)
    links = first_pass(here, there)
    return (
        here._replace(stems=learn_stems(source, links)),
        there._replace(stems=learn_stems(target, csr_array(links.T))),
    )


def token_links(source: Edition, target: Edition) -> coo_array:
    """Source tokens × target tokens: the probability that the two translate each other."""
    none = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32)
    found = (links[:3] for _, links in candidates([with_stems(source, target)], ROUNDS))
    here, there, probability = map(np.concatenate, zip(none, *found, strict=True))
    return coo_array((probability, (here, there)), (len(source.tokens), len(target.tokens)))


def link_counts(source: Edition, target: Edition) -> csr_array:
    """Source words × target words: the expected number of links."""
    here, there = with_stems(source, target)
    return _count(here, there, (links for _, links in candidates([(here, there)], ROUNDS)))


def _count(source: Stemmed, target: Stemmed, found: Iterable[Candidates]) -> csr_array:
    counts = csr_array((len(source.letters) - 1, len(target.letters) - 1), dtype=np.float32)
    for here, there, probability, _ in found:
        counts += csr_array((probability, (source.tokens[here], target.tokens[there])), counts.shape)
    return counts
