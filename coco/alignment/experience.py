"""What the first batches of a long corpus teach the aligner, so that the others need not learn it again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coco.alignment.stems import Stemmed


class Habits(NamedTuple):
    """How an edition's tokens behaved. The first two have an entry for padding and then for each form."""

    occurrences: np.ndarray
    unlinked: np.ndarray  # how many of those had no link
    jumps: np.ndarray


class Experience(NamedTuple):
    links: list[csr_array]  # source words × target words, for forms and then for stems; word 0 is padding
    source: Habits
    target: Habits


def pooled(
    source: Stemmed, target: Stemmed, links: csr_array, habits: Sequence[Sequence[Habits]]
) -> Experience:
    """The experience of some batches, from the `links` between their forms, and each one's two `Habits`."""
    assert source.stems is not None and target.stems is not None
    cells, shape = links.tocoo(), (len(source.letters), len(target.letters))
    forms = cells.row + 1, cells.col + 1
    stems = source.stems[forms[0]], target.stems[forms[1]]
    sides = [_summed([pair[side] for pair in habits]) for side in (0, 1)]
    return Experience([csr_array((cells.data, words), shape) for words in (forms, stems)], *sides)


def _summed(habits: Sequence[Habits]) -> Habits:
    occurrences, unlinked, jumps = (np.sum(field, axis=0) for field in zip(*habits, strict=True))
    return Habits(occurrences, unlinked, jumps / len(habits))
