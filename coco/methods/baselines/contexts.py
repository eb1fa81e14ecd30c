"""The window contexts of word2vec, as sparse matrices of expected counts."""

import numpy as np
from scipy.sparse import csr_array

from coco.corpus.edition import Edition
from coco.methods.common import vocabulary_size

_SAMPLE = 1e-3  # word2vec's threshold for thinning frequent words


def windows(edition: Edition, window: int, min_count: int) -> tuple[csr_array, csr_array]:
    """Words × tokens, and tokens × the words around them. Their product counts skip-gram's pairs.

    Entries are chances: that a token survives word2vec's thinning of frequent words, and that a window of
    random width reaches it. Windows stop at the ends of a sentence.
    """
    size, tokens = vocabulary_size(edition, min_count), edition.tokens
    ratio = edition.counts / (_SAMPLE * len(tokens))
    survives = np.minimum((np.sqrt(ratio) + 1) / ratio, 1).astype(np.float32)
    places = np.arange(len(tokens))
    identity = csr_array((survives[tokens], (places, tokens)), (len(tokens), len(ratio)))[:, :size]
    sentence = np.repeat(np.arange(len(edition.lengths)), edition.lengths)
    contexts = csr_array(identity.shape, dtype=np.float32)
    for gap in range(1, min(window + 1, edition.lengths.max())):
        left = np.flatnonzero(sentence[:-gap] == sentence[gap:])
        reach = np.full(len(left), 1 - (gap - 1) / window, np.float32)
        near = csr_array((reach, (left, left + gap)), (len(tokens), len(tokens)))
        contexts += (near + near.T) @ identity
    return csr_array(identity.T), contexts


def positive_pmi(edition: Edition, window: int, min_count: int) -> csr_array:
    """Words × words: their pointwise mutual information within a window, where it is above zero."""
    words, contexts = windows(edition, window, min_count)
    pairs = (words @ contexts).tocoo()
    totals = pairs.sum(axis=1)
    pairs.data = np.log(pairs.data * totals.sum() / (totals[pairs.row] * totals[pairs.col])).clip(0)
    pairs.eliminate_zeros()
    return pairs.tocsr()
