"""One vector for each sentence of a space's corpus, which a search in any edition compares with."""

from collections.abc import Mapping

import numpy as np

from coco.corpus.corpus import Corpus
from coco.space.sentence_vectors import embed_bags
from coco.space.targets import Targets
from coco.space.vectors import WordVectors, encode

_VOICES = 3  # editions averaged for a sentence
_CHUNK = 100_000  # sentences


def sentence_codes(
    corpus: Corpus, by_edition: Mapping[str, WordVectors], targets: Targets | None
) -> np.ndarray:
    """Each sentence's consensus target, or else its mean vector in the first editions that have it."""
    codes = np.zeros((len(corpus), next(iter(by_edition.values())).centre.size), np.int16)
    lacking = np.arange(len(corpus))
    if targets:
        codes[targets.rows] = targets.codes
        lacking = np.delete(lacking, targets.rows)
    for start in range(0, len(lacking), _CHUNK):
        rows = lacking[start : start + _CHUNK]
        sums, voices = np.zeros((len(rows), codes.shape[1]), np.float32), np.zeros(len(rows), int)
        for name in corpus.editions:
            if voices.min() == _VOICES:
                break
            part = corpus.parts[name]
            wanted = np.flatnonzero((part.lengths[rows] > 0) & (voices < _VOICES))
            if len(wanted):
                bags = part.matrix(rows[wanted])
                used = np.unique(bags.indices)
                sums[wanted] += embed_bags(bags[:, used], part.vocabulary.take(used), part, by_edition[name])
                voices[wanted] += 1
        codes[rows] = encode(sums)
    return codes
