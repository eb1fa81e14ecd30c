"""Consensus word vectors. Every pivot word has an axis, and a word sums the axes of its links."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from coco.alignment.links import Links
from coco.plumbing.derived import Arrays
from coco.space.contexts import pivot_contexts
from coco.space.mixtures import Mixtures
from coco.space.profiles import form_profiles, pivot_membership
from coco.space.vectors import WordVectors, encode, unit

Settings = Mapping[str, Any]

_BLOCK = 16_384  # axes made at a time


def with_link_vectors(vectors: WordVectors, links: Links, edition: str, settings: Settings) -> WordVectors:
    """`vectors` with the directions that follow from `links`. Those that format 1 stored are not used."""
    return replace(vectors, read_rows=lambda: link_mixtures(links, edition, settings))


def link_mixtures(links: Links, edition: str, settings: Settings) -> Mixtures:
    axes = pivot_axes(links, settings)

    def mix() -> Arrays:
        return Mixtures.of(_damped_profiles(links, edition), axes).to_arrays()

    return Mixtures.from_arrays(links.derived.get(_kind("vectors", settings), edition, mix), axes)


def pivot_axes(links: Links, settings: Settings) -> np.ndarray:
    """A random direction for each pivot word, which tells translations apart, leaning towards its meaning."""

    def make() -> Arrays:
        rng, dimensions = np.random.default_rng(settings["seed"]), settings["dimensions"]
        contexts, lexemes = pivot_contexts(links), pivot_membership(links).indices
        projection = rng.standard_normal((contexts.shape[1], dimensions), np.float32)
        # A word's random axes add up as the root of the number of pivots, and its meanings as the number.
        lean = np.float32(settings["context"] / len(links.pivots) ** 0.5)
        codes = np.empty((len(lexemes), dimensions), np.int8)
        for at in range(0, len(lexemes), _BLOCK):
            meanings = unit(contexts[lexemes[at : at + _BLOCK]] @ projection)
            signs = unit(2 * rng.integers(0, 2, meanings.shape, np.int8) - 1)
            codes[at : at + _BLOCK] = encode(signs + lean * meanings, np.int8)
        return {"codes": codes}

    return links.derived.get(_kind("pivot_axes", settings), "", make)["codes"]


def _kind(name: str, settings: Settings) -> str:
    """Spaces of one corpus share a cache, so the settings are part of the name."""
    return f"{name}:{settings['dimensions']}:{float(settings['context'])}:{settings['seed']}"


def _damped_profiles(links: Links, edition: str) -> csr_array:
    """Words × pivot words. A second translation counts too, and a common pivot word a little less."""
    # With few pivots, a pivot word's own axis is most of what its translations share with it.
    own = (0.2 + 0.8 / len(links.pivots)) ** 0.3
    weights = [links.corpus[name].counts ** -0.2 * (own if name == edition else 1) for name in links.pivots]
    return csr_array(form_profiles(links, edition).power(0.85) @ diags_array(np.concatenate(weights)))
