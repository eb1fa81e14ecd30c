"""Spaces in which each edition is tied to a hub edition, and a word counts in a sentence by its length."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from coco.corpus.corpus import Corpus
from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.vectors import make_word_vectors


def require_shared(corpus: Corpus, hub: str) -> None:
    for name, part in corpus.parts.items():
        if not (part.lengths * corpus[hub].lengths).any():
            raise CocoError(f"{name} shares no sentence with {hub}. Leave it out, or choose another `hub`.")


def additive_space(corpus: Corpus, vectors: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Space:
    """A word's weight is its vector's length, so a text is the direction of their sum, less the centre."""
    by_edition = {}
    for name, part in corpus.parts.items():
        lengths = np.linalg.norm(vectors[name], axis=1)
        words = np.flatnonzero(lengths != 0)
        by_edition[name] = make_word_vectors(part, vectors[name][words], words, lengths[words])
    return Space(corpus, by_edition, settings=settings)
