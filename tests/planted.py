"""Corpora with a planted answer: every edition is a cipher of one hidden text."""

import numpy as np

from coco.corpus.corpus import Corpus

EDITIONS = ("eng", "deu", "fra", "spa", "ita", "nld", "swe", "fin")


def spell(meaning, edition):
    """The edition's word for a meaning. Spellings are unrelated between meanings and between editions."""
    rng = np.random.default_rng([meaning, *edition.encode()])
    return "".join(rng.choice(list("bdfgklmnprstvz")) + rng.choice(list("aeiou")) for _ in range(4))


def cipher_texts(editions=4, sentences=600, meanings=150, seed=0):
    """Zipfian sentences, spelt out in each edition with a little reordering."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(3, meanings + 3)
    hidden = [rng.choice(meanings, rng.integers(5, 12), p=weights / weights.sum()) for _ in range(sentences)]
    texts = {}
    for edition in EDITIONS[:editions]:
        words = np.array([spell(meaning, edition) for meaning in range(meanings)])
        orders = (np.argsort(np.arange(len(line)) + rng.normal(size=len(line))) for line in hidden)
        texts[edition] = [" ".join(words[line[order]]) for line, order in zip(hidden, orders, strict=True)]
    return texts


def cipher_corpus(*arguments, **settings):
    return Corpus.from_texts(cipher_texts(*arguments, **settings))


def accuracy(space, source="eng", target="deu", meanings=range(80)):
    """The share of meanings whose nearest target word is the planted translation."""
    found = space.nearest([spell(meaning, source) for meaning in meanings], source, target)
    return np.mean(
        [words == [spell(meaning, target)] for words, meaning in zip(found, meanings, strict=True)]
    )
