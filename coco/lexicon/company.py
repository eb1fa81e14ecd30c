"""Whether the text can tell a word from those that it stands with."""

import numpy as np
from scipy.sparse import csr_array

from coco.lexicon.index import Index
from coco.lexicon.occurrences import Occurrences

_NEAR = 10  # tokens on either side


def times_apart(index: Index, found: Occurrences, totals: np.ndarray) -> np.ndarray:
    """For each term, how often either it or its most constant companion occurs without the other.

    `found` may be a sample of the `totals` occurrences of the terms. 500 copies of one sentence give 0.
    """
    terms, size, offsets = len(totals), len(index.counts), index.part.offsets
    steps = np.arange(_NEAR)
    places = np.hstack([found.start[:, None] - 1 - steps, found.stop[:, None] + steps])
    inside = (places >= offsets[found.row, None]) & (places < offsets[found.row + 1, None])
    cells = np.nonzero(inside)[0], index.lexemes.of_form[index.part.tokens[places[inside]]]
    beside = csr_array((np.ones(len(cells[0])), cells), (len(found.row), size)).sign()
    sampled = np.bincount(found.term, minlength=terms)
    each = totals[found.term] / sampled[found.term], (found.term, np.arange(len(found.row)))
    together = (csr_array(each, (terms, len(found.row))) @ beside).tocoo()
    alone = totals[together.row] - together.data + (index.counts[together.col] - together.data).clip(0)
    apart = totals.astype(float)
    np.minimum.at(apart, together.row, alone.round())
    return apart
