"""Links and lexemes follow from the corpus alone, so spaces of different methods can share them."""

from dataclasses import replace

from coco.plumbing.derived import Derived
from coco.space.space import Space

_OF_THE_CORPUS = ("pivots", "pivot_forms", "links", "lexemes", "index")


def with_links_of(space: Space, other: Space) -> Space:
    """`space` with the links and lexemes of `other`, if it has none and their corpora are the same."""
    same = space.editions == other.editions and space.corpus.fingerprint() == other.corpus.fingerprint()
    if not same or space.derived.sets:
        return space
    sets = other.derived.sets.copy()
    shared = {key: arrays for key, arrays in sets.items() if key[0].partition(":")[0] in _OF_THE_CORPUS}
    return replace(space, derived=Derived(sets=shared))
