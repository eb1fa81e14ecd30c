"""The word aligner, on two editions: a first pass finds each edition's stems, and a second the links."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import add
from threading import Semaphore

import numpy as np
from scipy.sparse import coo_array, csr_array

from coco.alignment.batches import batches, lay_out
from coco.alignment.experience import Experience, Habits, pooled
from coco.alignment.model import Candidates, align_batch
from coco.alignment.sizes import batches_at_once
from coco.alignment.stems import Stemmed, learn_stems, stemmed
from coco.corpus.edition import Edition
from coco.plumbing.cluster import spread_map
from coco.plumbing.progress import track

Pair = tuple[Stemmed, Stemmed]

ROUNDS = 3
_STEM_BATCHES = 2  # of a long corpus, which are enough to learn its stems from
_TEACHING_BATCHES = 4
_AT_ONCE = Semaphore(batches_at_once())  # batches, however many editions are being aligned


def candidates(
    pairs: Sequence[Pair], rounds: int, label: str | None = None, most: int | None = None
) -> Iterator[tuple[int, Candidates]]:
    """The number of a pair and its possible links, a batch at a time, and for at `most` so many of each."""
    pieces = [batches(source.offsets, target.offsets)[:most] for source, target in pairs]
    found = _taught_by_the_first(pairs, rounds, pieces)
    return track(found, label, sum(map(len, pieces))) if label else found


def _taught_by_the_first(
    pairs: Sequence[Pair], rounds: int, pieces: list[list[np.ndarray]]
) -> Iterator[tuple[int, Candidates]]:
    """Each pair's first batches learn on their own. Any others start from what those have learnt."""
    first = [(number, batch) for number, own in enumerate(pieces) for batch in own[:_TEACHING_BATCHES]]
    rest = [(number, batch) for number, own in enumerate(pieces) for batch in own[_TEACHING_BATCHES:]]
    counts: dict[int, list[csr_array]] = {number: [] for number, _ in rest}
    habits: dict[int, list[list[Habits]]] = {number: [] for number, _ in rest}
    for number, links, shown in spread_map(partial(_align, pairs, rounds, {}), first):
        if number in counts:
            counts[number].append(_count(*pairs[number], [_surer(links)]))
            habits[number].append(shown)
        yield number, links
    if rest:
        earlier = {n: pooled(*pairs[n], reduce(add, counts.pop(n)), habits[n]) for n in habits}
        for number, links, _ in spread_map(partial(_align, pairs, rounds, earlier), rest):
            yield number, links


def _align(
    pairs: Sequence[Pair], rounds: int, earlier: Mapping[int, Experience], job: tuple[int, np.ndarray]
) -> tuple[int, Candidates, list[Habits]]:
    number, pieces = job
    with _AT_ONCE:
        return number, *align_batch(lay_out(pieces), *pairs[number], rounds, earlier.get(number))


def _surer(links: Candidates) -> Candidates:
    """Doubtful links count for much less."""
    return links._replace(probability=links.probability**2)


def first_pass(source: Stemmed, target: Stemmed) -> csr_array:
    """Source words × target words: rough counts of the surer links, from which `learn_stems` learns."""
    pair = source._replace(stems=None), target._replace(stems=None)
    found = candidates([pair], 1, most=_STEM_BATCHES)
    return _count(source, target, (_surer(links) for _, links in found))


def with_stems(source: Edition, target: Edition) -> Pair:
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
