"""From the links of a word to the whole of what renders it: `Giê-ru-sa-lem`, where a link reaches `ru`.

A rendering starts as the best linked token. It takes in a neighbouring lexeme that stands there in most of
its sentences and translates nothing else in them. It may pass over a word that goes with all kinds of others,
but ends in one only if that makes another word of it: `sự sống` is life and `sống` is to live, whereas
`la foi` is just `foi`.

All occurrences grow at once, each in a window of tokens with the best linked one in the middle.
"""

from typing import NamedTuple

import numpy as np

from coco.lexicon.index import Index

REACH = 6  # tokens that a rendering may gain on either side
OWN, UNCLAIMED, CLAIMED = 1.0, 0.9, 0.4  # a neighbour's vote, by its link: to the word, none, to another
_MAJORITY = 0.55  # of a rendering's occurrences, must vote for a neighbour


class Windows(NamedTuple):
    """Occurrences × tokens."""

    lexemes: np.ndarray  # -1 outside the sentence
    votes: np.ndarray  # for taking the token in
    term: np.ndarray  # of each occurrence


def whole_spans(
    index: Index, windows: Windows, start: np.ndarray, stop: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Grow the spans `start:stop` of the windows. Gives start, stop, and a key that like renderings share."""
    sums = np.zeros((len(start), windows.lexemes.shape[1] + 1), np.uint64)
    np.cumsum(_scrambled(windows.lexemes), axis=1, out=sums[:, 1:])
    terms, each = _scrambled(-2 - windows.term), np.arange(len(start))

    def keys(first: np.ndarray | int, last: np.ndarray | int) -> np.ndarray:
        """A sum, so that `Espíritu Santo` and `Santo Espíritu` are one rendering."""
        return terms + sums[each, last] - sums[each, first]

    reached, whole = np.array([start, stop]), np.array([start, stop])
    for _ in range(REACH):
        before = reached.copy()
        for side in (0, 1):
            grown, ends = _grow(index, windows, keys(*reached), reached, side)
            reached[side, grown] += 2 * side - 1
            whole[side, ends] = reached[side, ends]
        if (reached == before).all():
            break

    # An occurrence that its own links leave short, or carry too far, joins a commoner phrase around it.
    start, stop = whole
    found, first, group, sizes = np.unique(keys(start, stop), True, True, True)
    best, lengths, middle = sizes[group], (stop - start)[first], windows.lexemes.shape[1] // 2
    for length in np.unique(lengths[(lengths > 1) & (sizes > 1)]):
        for left in range(max(middle - length + 1, 0), min(middle, 2 * middle + 1 - length) + 1):
            key = keys(left, left + length)
            at = np.searchsorted(found, key).clip(max=len(found) - 1)
            better = (found[at] == key) & (sizes[at] > best)
            start[better], stop[better], best[better] = left, left + length, sizes[at[better]]
    return start, stop, keys(start, stop)


def _grow(
    index: Index, windows: Windows, keys: np.ndarray, spans: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray]:
    """The occurrences that take in the token to the left (side 0) or right, and those that may end there."""
    each, column = np.arange(len(keys)), spans[side] - 1 + side
    neighbour = windows.lexemes[each, column]
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    _, pair, together = np.unique(
        group * (len(index.counts) + 1) + neighbour, return_inverse=True, return_counts=True
    )
    votes = np.bincount(pair, windows.votes[each, column])
    grown = np.flatnonzero(votes[pair] > _MAJORITY * (sizes[group] + 0.7))
    if not len(grown):
        return grown, grown
    neighbour, edge = neighbour[grown], windows.lexemes[grown, column[grown] + 1 - 2 * side]
    beside = index.bigram_counts(neighbour, edge) if side == 0 else index.bigram_counts(edge, neighbour)
    elsewhere = (beside + 1) / (index.bigram_totals[1 - side, edge] + 1)
    size = sizes[group[grown]]
    here, single = together[pair[grown]] / size, spans[1, grown] - spans[0, grown] == 1
    gain = (here - 2 / size) / elsewhere
    linked = np.bincount(pair, windows.votes[each, column] == OWN)[pair[grown]] > size / 2
    belongs = np.select(
        [~index.varied[side, neighbour], ~index.frequent[neighbour]],
        [
            True,
            linked | (gain > 1.25) | (here - 1 / size > 0.93),
        ],  # a classifier, such as "city" before a name
        single & (gain > 2) & (here > 0.8),  # an article, a pronoun or a particle
    )
    return grown, grown[belongs]


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each number."""
    mixed = (numbers.astype(np.int64) + 2**40).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
