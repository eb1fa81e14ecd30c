"""Consensus word vectors. Every pivot word has a random axis, and a word sums the axes of its links."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from coco.alignment.links import Links
from coco.space.vectors import WordVectors, encode, unit


@lru_cache(maxsize=1)
def _axes(words: int, dimensions: int, seed: int) -> np.ndarray:
    """Rows of ±1. A bit generator's raw stream is the same in every NumPy release, so they need no saving."""
    raw = np.random.PCG64(seed).random_raw((words, -(-dimensions // 64))).astype("<u8")
    axes = np.unpackbits(raw.view(np.uint8), axis=1, count=dimensions).view(np.int8)
    axes += axes - 1
    return axes


def _damped_profiles(links: Links, edition: str) -> csr_array:
    """Words × pivot words. A second translation counts too, and a common pivot word a little less."""
    # With few pivots, a pivot word's own axis is most of what its translations share with it.
    own = (0.2 + 0.8 / len(links.pivots)) ** 0.6
    weights = [links.corpus[name].counts ** -0.1 * (own if name == edition else 1) for name in links.pivots]
    return csr_array(links.profiles(edition).power(0.6) @ diags_array(np.concatenate(weights)))


def link_codes(links: Links, edition: str, contexts: np.ndarray, context: float, seed: int) -> np.ndarray:
    """Each word's link direction, plus `context` times the direction of its row of `contexts`."""
    from coco.plumbing.sparse import multiply

    profiles = _damped_profiles(links, edition)
    linked = multiply(profiles, _axes(profiles.shape[1], contexts.shape[1], seed))
    return encode(unit(linked) + np.float32(context) * unit(contexts), np.int8)


def rebuilt(old: WordVectors, links: Links, edition: str, settings: Mapping[str, Any]) -> WordVectors:
    """Format 1 rotated long and rare words away from their translations, so their vectors are made anew."""

    def codes() -> np.ndarray:
        from coco.space.sentence_vectors import regression

        contexts, _ = regression(links.corpus[edition], old).vectors(old.words)
        return link_codes(links, edition, contexts, settings["context"], settings["seed"])

    return replace(old, read_codes=codes)
