"""The one word aligner: which token of a sentence translates which token of its twin.

It is IBM model 1 in both directions, trained on the product of their posteriors (alignment by agreement,
Liang et al. 2006), with a prior for links near the diagonal and near other links.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array, csr_array

from coco.alignment.kernels import LONGEST, align
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition

_BATCH = 40_000_000  # token pairs aligned together, which bounds memory at about 0.6 GB


def choose_pivots(corpus: Corpus, count: int) -> list[str]:
    """Up to `count` editions to align the others with: well covered, with the lowest type-token ratios."""
    full = set(corpus.well_covered())

    def rank(name: str) -> tuple[float, float]:
        part = corpus.parts[name]
        coverage = np.inf if name in full else float(np.count_nonzero(part.lengths))
        return -coverage, len(part.vocabulary) / max(len(part.tokens), 1)

    return sorted(corpus.parts, key=rank)[:count]


def _batches(source: Edition, target: Edition) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Source token, target token and probability of each link, for one slice of the sentences at a time."""
    pieces = _pieces(source.offsets, target.offsets)
    batches = 1 + int(pieces[:, 1] @ pieces[:, 3]) // _BATCH
    for batch in range(batches):
        yield align(source, target, pieces[batch::batches].copy())


def token_links(source: Edition, target: Edition) -> coo_array:
    """Source tokens × target tokens: the probability that the two translate each other."""
    here, there, strength = map(np.concatenate, zip(*_batches(source, target), strict=True))
    return coo_array((strength, (here, there)), (len(source.tokens), len(target.tokens)))


def link_counts(source: Edition, target: Edition) -> csr_array:
    """Source words × target words: the expected number of links."""
    counts = csr_array((len(source.vocabulary), len(target.vocabulary)), dtype=np.float32)
    for here, there, strength in _batches(source, target):
        counts += csr_array((strength, (source.tokens[here], target.tokens[there])), counts.shape)
    return counts


def best_links(source: Edition, target: Edition) -> np.ndarray:
    """For each source token, the position in `target.tokens` of its likeliest link, or -1."""
    links = token_links(source, target)
    order = np.lexsort((-links.data, links.row))
    linked, first = np.unique(links.row[order], return_index=True)
    best = np.full(len(source.tokens), -1, np.int64)
    best[linked] = np.where(links.data[order[first]] > 0.2, links.col[order[first]], -1)
    return best


def _pieces(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A row for each pair of texts to align: source start and length, target start and length."""
    m, n = np.diff(source), np.diff(target)
    cuts = np.where((m > 0) & (n > 0), -(-np.maximum(m, n) // LONGEST), 0)
    rows = np.repeat(np.arange(len(m)), cuts)
    piece = np.arange(len(rows)) - np.repeat(np.cumsum(cuts) - cuts, cuts)
    columns = []
    for offsets, lengths in ((source, m), (target, n)):
        start, end = (lengths[rows] * (piece + step) // cuts[rows] for step in (0, 1))
        columns += [offsets[rows] + start, end - start]
    pieces = np.stack(columns, axis=1)
    return pieces[(pieces[:, 1] > 0) & (pieces[:, 3] > 0)]
