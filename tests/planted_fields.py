"""A cipher corpus with semantic fields: meaning n is in field n // 12, and a sentence keeps to one field."""

import numpy as np

from planted import spell


def field_texts(fields=6, sentences=700, editions=("eng", "deu", "fra", "spa")):
    rng = np.random.default_rng(0)
    hidden = [12 * rng.integers(fields) + rng.choice(12, rng.integers(3, 7), False) for _ in range(sentences)]
    words = {edition: np.array([spell(n, edition) for n in range(12 * fields)]) for edition in editions}
    return {edition: [" ".join(words[edition][line]) for line in hidden] for edition in editions}
