"""Skip-gram over windows of running text, by gensim, and MONO, which is nothing more."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

from coco.corpus.corpus import Corpus
from coco.methods.common import centred, kept, make_space
from coco.plumbing.errors import require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space

EPOCHS = 5
_RATE = 0.05  # twice word2vec's, which halves the epochs that a small corpus needs


@dataclass
class _Sentences:
    """Sentences as lists of keys. Long ones come in pieces, since gensim would drop their ends."""

    keys: np.ndarray
    tokens: np.ndarray
    offsets: np.ndarray

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.offsets.tolist()):
            for cut in range(start, end, MAX_WORDS_IN_BATCH):
                yield self.keys[self.tokens[cut : min(cut + MAX_WORDS_IN_BATCH, end)]].tolist()


def word2vec(
    tokens: np.ndarray,
    offsets: np.ndarray,
    size: int,
    *,
    dimensions: int,
    epochs: int,
    window: int,
    seed: int,
) -> np.ndarray:
    """A centred vector for each token number below `size`. Higher ones are passed over."""
    counts = np.bincount(tokens)
    keys = np.arange(len(counts)).astype(str).astype(object)
    # Only with one worker does a seed repeat.
    model = Word2Vec(
        vector_size=dimensions, window=window, sg=1, alpha=_RATE, min_count=1, workers=1, seed=seed % 2**32
    )
    model.build_vocab_from_freq(dict(zip(keys[:size], counts[:size].tolist(), strict=True)))
    model.train(_Sentences(keys, tokens, offsets), total_words=len(tokens), epochs=epochs)
    return centred(model.wv[keys[:size]])


def monolingual(
    corpus: Corpus, *, dimensions: int, epochs: int, window: int, min_count: int, seed: int
) -> dict[str, np.ndarray]:
    """Vectors for each edition's commonest words, from its own text alone."""
    require_at_least(1, dimensions=dimensions, epochs=epochs, window=window, min_count=min_count)
    # With one seed for all, words of equal rank would start alike and stay so.
    seeds = np.random.SeedSequence(seed).generate_state(len(corpus.editions)).tolist()

    def learn(number: int) -> np.ndarray:
        part = corpus[corpus.editions[number]]
        size = kept(part, min_count)
        return word2vec(
            part.tokens,
            part.offsets,
            size,
            dimensions=dimensions,
            epochs=epochs,
            window=window,
            seed=seeds[number],
        )

    return dict(zip(corpus.editions, thread_map(learn, range(len(seeds)), "Monolingual spaces"), strict=True))


def mono(
    corpus: Corpus,
    *,
    seed: int = 0,
    dimensions: int = 100,
    epochs: int = EPOCHS,
    window: int = 5,
    min_count: int = 2,
) -> Space:
    """MONO: unrelated monolingual spaces, read as if they were one. It shows what chance scores."""
    settings = {"dimensions": dimensions, "epochs": epochs, "window": window, "min_count": min_count}
    return make_space(corpus, monolingual(corpus, seed=seed, **settings), settings)
