"""Skip-gram over windows of running text, and MONO, which is nothing more."""

import numpy as np

from coco.corpus.corpus import Corpus
from coco.methods.coco.word2vec import window_vectors
from coco.methods.common import choose_min_count, make_space, vocabulary_size
from coco.plumbing.errors import require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space

EPOCHS = 5
RATE = 0.05  # twice word2vec's, which halves the epochs that a small corpus needs


def centred(vectors: np.ndarray) -> np.ndarray:
    """Rows less their mean. Window vectors share one strong direction, which would swamp their cosines."""
    return vectors - vectors.mean(axis=0) if len(vectors) > 1 else vectors


def monolingual(corpus: Corpus, seed: int, min_count: int, **training: int) -> dict[str, np.ndarray]:
    """Centred vectors for each edition's commonest words, from its own text alone."""
    require_at_least(1, **training)
    # With one seed for all, words of equal rank would start alike and stay so.
    seeds = np.random.SeedSequence(seed).generate_state(len(corpus.editions)).tolist()

    def learn(number: int) -> np.ndarray:
        part = corpus[corpus.editions[number]]
        size = vocabulary_size(part, min_count)
        return centred(
            window_vectors(part.tokens, part.offsets, size, rate=RATE, seed=seeds[number], **training)
        )

    return dict(zip(corpus.editions, thread_map(learn, range(len(seeds)), "Monolingual spaces"), strict=True))


def mono(
    corpus: Corpus,
    *,
    seed: int = 0,
    dimensions: int = 100,
    epochs: int = EPOCHS,
    window: int = 5,
    min_count: int | None = None,
) -> Space:
    """MONO: unrelated monolingual spaces, read as if they were one. It shows what chance scores."""
    min_count = choose_min_count(corpus, min_count)
    settings = {"dimensions": dimensions, "epochs": epochs, "window": window, "min_count": min_count}
    return make_space(corpus, monolingual(corpus, seed, **settings), settings)
