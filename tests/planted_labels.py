"""Labelled texts for the planted corpora: each class has words of its own among common ones."""

import numpy as np

import planted

TOPICS = {"farm": range(20, 30), "sea": range(30, 40), "sky": range(40, 50)}


def words(topic, edition):
    return [planted.spell(meaning, edition) for meaning in TOPICS[topic]]


def labelled(edition, count=60, seed=0, several=False):
    """Texts and labels. With `several`, every second text has two topics."""
    rng, names = np.random.default_rng(seed), list(TOPICS)
    common = [planted.spell(meaning, edition) for meaning in range(20)]
    own = {name: words(name, edition) for name in names}
    labels = [sorted({names[row % 3], names[(row + several * row % 2) % 3]}) for row in range(count)]
    texts = [
        " ".join([*rng.choice(common, 8), *(word for name in given for word in rng.choice(own[name], 6))])
        for given in labels
    ]
    return texts, labels if several else [given[0] for given in labels]
