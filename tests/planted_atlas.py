"""A cipher corpus in which chosen languages have one word for two meanings."""

import numpy as np

from coco.corpus.corpus import Corpus
from planted import spell

JOINED, KIN, SYNONYMS, ROOTED, SPLIT = (20, 21), (22, 23), (24, 25), (26, 27), (10, 11)
EDITIONS = ["eng", "deu-a", "deu-b", "fra", "spa", "ita", "fin", "tgl", "kor", "tur", "draft"]
ONE_WORD = {
    JOINED: ["deu", "fin", "tgl"],
    KIN: ["fra", "spa", "ita"],
    SYNONYMS: ["deu", "fra", "spa", "ita", "fin", "tgl", "kor", "tur", "draft"],
    ROOTED: ["fin", "tur"],
    SPLIT: ["eng", "deu", "ita", "tur"],
}


def eng(meaning):
    return spell(meaning, "eng")


def atlas_corpus():
    """Korean lacks the sentences of the second JOINED meaning, and English derives one ROOTED word."""
    rng, weights = np.random.default_rng(0), 1 / np.arange(8, 88)
    hidden = [rng.choice(80, rng.integers(5, 10), False, weights / weights.sum()) for _ in range(600)]
    texts = {}
    for edition in EDITIONS:
        language = edition.partition("-")[0]
        words = np.array([spell(meaning, language) for meaning in range(80)], object)
        for (first, second), languages in ONE_WORD.items():
            words[second] = words[first if language in languages else second]
        if edition == "eng":
            words[ROOTED[1]] = words[ROOTED[0]] + "hood"
        texts[edition] = [
            "" if edition == "kor" and JOINED[1] in line else " ".join(words[line]) for line in hidden
        ]
    return Corpus.from_texts(texts)
