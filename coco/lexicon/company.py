"""Whether the text can tell a word from those that it stands with."""

import numpy as np
from scipy.sparse import csr_array

from coco.corpus.edition import gather
from coco.lexicon.index import Index
from coco.lexicon.occurrences import Occurrences


def times_apart(index: Index, found: Occurrences, totals: np.ndarray) -> np.ndarray:
    """For each term, how often either it or its most constant companion occurs without the other.

    `found` may be a sample of the `totals` occurrences of the terms. 500 copies of one sentence give 0.
    """
    terms, size = len(totals), len(index.counts)
    tokens, offsets = gather(index.part.tokens, index.part.offsets, found.row)
    owner = np.repeat(np.arange(len(found.row)), np.diff(offsets))
    place = np.arange(len(tokens)) - offsets[owner] + index.part.offsets[found.row][owner]
    outside = (place < found.start[owner]) | (place >= found.stop[owner])
    cells = owner[outside], index.lexemes.of_form[tokens[outside]]
    beside = csr_array((np.ones(len(cells[0])), cells), (len(found.row), size)).sign()
    sampled = np.bincount(found.term, minlength=terms)
    each = totals[found.term] / sampled[found.term], (found.term, np.arange(len(found.row)))
    together = (csr_array(each, (terms, len(found.row))) @ beside).tocoo()
    alone = totals[together.row] - together.data + (index.counts[together.col] - together.data).clip(0)
    apart = totals.astype(float)
    np.minimum.at(apart, together.row, alone.round())
    return apart
