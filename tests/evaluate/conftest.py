import numpy as np
import pytest

import planted
from coco.corpus.corpus import Corpus
from coco.space.space import Space
from coco.space.vectors import make_word_vectors

MEANINGS = 150


@pytest.fixture(scope="session")
def corpus():
    return planted.cipher_corpus(editions=3, sentences=400, meanings=MEANINGS)


@pytest.fixture(scope="session")
def space_of():
    """A space whose words have the given vectors: {edition: {word: vector}}."""

    def make(vectors, corpus=None):
        corpus = corpus or Corpus.from_texts({name: [" ".join(words)] for name, words in vectors.items()})
        tables = {
            name: make_word_vectors(corpus[name], np.array(list(words.values()), float), list(words))
            for name, words in vectors.items()
        }
        return Space(corpus, tables, "planted")

    return make


@pytest.fixture(scope="session")
def ideal(space_of):
    """A space for a cipher corpus in which translations share a vector, but for `noise`."""

    def make(corpus, noise=0.0, seed=0):
        rng = np.random.default_rng(seed)
        meanings = rng.normal(size=(MEANINGS, 40))
        vectors = {}
        for name in corpus.editions:
            rows = meanings + noise * rng.normal(size=meanings.shape)
            vectors[name] = {planted.spell(meaning, name): row for meaning, row in enumerate(rows)}
        return space_of(vectors, corpus)

    return make
