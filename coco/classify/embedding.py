"""Vectors for texts whose editions may be unknown or mixed."""

from collections.abc import Iterable

import numpy as np

from coco.classify.examples import as_texts
from coco.classify.recognition import Recogniser, batches
from coco.space.space import Space


def embed_texts(space: Space, texts: Iterable[str], edition: str | None = None) -> np.ndarray:
    """`space.embed` in `edition` or, by default, in the edition that each text is recognised as."""
    listed = as_texts(texts)
    editions = Recogniser.of(space.corpus).editions_of(listed, edition)
    vectors = np.zeros((len(listed), space.embed([""], space.editions[0]).shape[1]), np.float32)
    for rows, batch, name in batches(listed, editions, "Embedding"):
        vectors[rows] = space.embed(batch, name)
    return vectors
