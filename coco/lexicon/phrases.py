"""From the links of a word to the whole of what renders it: `Giê-ru-sa-lem`, where a link reaches `ru`.

A rendering starts as the best linked token. It takes in a neighbouring lexeme that stands there in most of
its sentences and translates nothing else in them. It may pass over a word that goes with all kinds of others,
but ends in one only if that makes another word of it: `sự sống` is life and `sống` is to live, whereas
`la foi` is just `foi`.

All occurrences grow at once, each in a window of tokens with the best linked one in the middle.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coco.lexicon.index import Index

REACH = 6  # tokens that a rendering may gain on either side
OWN, UNCLAIMED, CLAIMED = 1.0, 0.9, 0.4  # a neighbour's vote, by its link: to the word, none, to another
_MAJORITY = 0.55  # of a rendering's occurrences, must vote for a neighbour


class Windows(NamedTuple):
    """Tokens × occurrences."""

    lexemes: np.ndarray  # -1 outside the sentence
    votes: np.ndarray  # for taking the token in
    term: np.ndarray  # of each occurrence
    edition: np.ndarray  # in which its window lies, as a position among the indexes; in order


def whole_spans(
    indexes: Sequence[Index], windows: Windows, start: np.ndarray, stop: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Grow the spans `start:stop` of the windows. Gives start, stop, and a key that like renderings share."""
    sums = np.zeros((len(windows.lexemes) + 1, len(start)), np.uint64)
    np.cumsum(_scrambled(windows.lexemes), axis=0, out=sums[1:])
    terms, every = _scrambled(-2 - windows.term), np.arange(len(start))

    def keys(each: np.ndarray, first: np.ndarray | int, last: np.ndarray | int) -> np.ndarray:
        """A sum, so that `Espíritu Santo` and `Santo Espíritu` are one rendering."""
        return terms[each] + sums[last, each] - sums[first, each]

    def of_terms(each: np.ndarray) -> np.ndarray:
        """All the occurrences of the terms of some."""
        return np.flatnonzero(np.isin(windows.term, windows.term[each], kind="table"))

    reached, whole, each = np.array([start, stop]), np.array([start, stop]), every
    for _ in range(REACH):
        changed = []
        for side in (0, 1):
            grown, ends = _grow(indexes, windows, each, keys(each, *reached[:, each]), reached, side)
            reached[side, grown] += 2 * side - 1
            whole[side, ends] = reached[side, ends]
            changed.append(grown)
        if not len(each := of_terms(np.concatenate(changed))):
            break

    # An occurrence that its own links leave short, or carry too far, joins a commoner phrase around it.
    start, stop = whole
    found, group, sizes = np.unique(keys(every, start, stop), return_inverse=True, return_counts=True)
    best, lengths, middle = sizes[group], (stop - start) * (sizes[group] > 1), len(windows.lexemes) // 2
    for length in np.unique(lengths[lengths > 1]):
        each = of_terms(np.flatnonzero(lengths == length))
        for left in range(max(middle - length + 1, 0), min(middle, 2 * middle + 1 - length) + 1):
            key = keys(each, left, left + length)
            at = np.searchsorted(found, key).clip(max=len(found) - 1)
            better = (found[at] == key) & (sizes[at] > best[each])
            joined = each[better]
            start[joined], stop[joined], best[joined] = left, left + length, sizes[at[better]]
    return start, stop, keys(every, start, stop)


def _grow(
    indexes: Sequence[Index],
    windows: Windows,
    each: np.ndarray,
    keys: np.ndarray,
    spans: np.ndarray,
    side: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Of `each`, those that take in the token to the left (side 0) or right, and those that may end there."""
    column = spans[side, each] - 1 + side
    neighbour, vote = windows.lexemes[column, each], windows.votes[column, each]
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    _, pair, together = np.unique((group << 32) + neighbour, return_inverse=True, return_counts=True)
    chosen = np.flatnonzero(np.bincount(pair, vote)[pair] > _MAJORITY * (sizes[group] + 0.7))
    grown, neighbour, size = each[chosen], neighbour[chosen], sizes[group[chosen]]
    if not len(grown):
        return grown, grown
    edge = windows.lexemes[column[chosen] + 1 - 2 * side, grown]
    varied, frequent, elsewhere = _habits(indexes, windows.edition[grown], neighbour, edge, side)
    here, single = together[pair[chosen]] / size, spans[1, grown] - spans[0, grown] == 1
    gain = (here - 2 / size) / elsewhere
    linked = np.bincount(pair, vote == OWN)[pair[chosen]] > size / 2
    particle = single & (gain > 2) & (here > 0.8)  # or an article, or a pronoun
    classifier = linked | (gain > 1.25) | (here - 1 / size > 0.93)  # such as "city" before a name
    return grown, grown[~varied | np.where(frequent, particle, classifier)]


def _habits(
    indexes: Sequence[Index], edition: np.ndarray, neighbour: np.ndarray, edge: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each neighbour is varied, and frequent; and how often it stands by `edge` in the whole text."""
    varied, frequent = np.zeros((2, len(edge)), bool)
    elsewhere = np.ones(len(edge))
    for first, last in pairwise(np.flatnonzero(np.diff(edition, prepend=-1, append=-1)).tolist()):
        index, own = indexes[edition[first]], slice(first, last)
        varied[own], frequent[own] = index.varied[side][neighbour[own]], index.frequent[neighbour[own]]
        if varied[own].any():
            beside = index.bigram_counts(
                *((edge[own], neighbour[own]) if side else (neighbour[own], edge[own]))
            )
            elsewhere[own] = (beside + 1) / (index.bigram_totals[1 - side][edge[own]] + 1)
    return varied, frequent, elsewhere


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each number."""
    mixed = (numbers.astype(np.int64) + 2**40).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
