"""What each word of an edition is linked to in the pivots, by form and by lexeme."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack

from coco.alignment.links import Links
from coco.lexicon.lexemes import lexemes_of
from coco.space.linear import strongest

_COMPANIONS = 8
_LATEST: WeakKeyDictionary[Links, tuple[str, csr_array]] = WeakKeyDictionary()  # words and meanings both ask


def form_profiles(links: Links, edition: str) -> csr_array:
    """Forms × the pivots' forms: the expected number of links.

    A form with no link to another edition takes the pivot words that share most of its sentences.
    """
    latest = _LATEST.get(links)
    if latest is None or latest[0] != edition:
        latest = _LATEST[links] = edition, _with_companions(links, edition)
    return latest[1].copy()


def _with_companions(links: Links, edition: str) -> csr_array:
    part, profiles = links.corpus[edition], csr_array(links.profiles(edition), dtype=np.float32)
    profiles.eliminate_zeros()
    alone = np.diff(profiles.indptr) <= (edition in links.pivots)  # a pivot's form links to itself
    if not alone.any():
        return profiles
    unlinked, places = np.flatnonzero(alone), np.flatnonzero(alone[part.tokens])
    rows = np.unique(np.searchsorted(part.offsets, places, side="right") - 1)
    sentences, pivots = part.matrix(rows)[:, unlinked].T, [links.corpus[name] for name in links.pivots]
    shared = hstack([sentences @ pivot.matrix(rows) for pivot in pivots], format="coo")
    forms, counts = unlinked[shared.row], np.concatenate([pivot.counts for pivot in pivots])
    dice = (shared.data / (part.counts[forms] + counts[shared.col])).astype(np.float32)
    return profiles + strongest(csr_array((dice, (forms, shared.col)), profiles.shape), _COMPANIONS)


def membership(links: Links, edition: str) -> csr_array:
    """Forms × lexemes, with a 1 in each row."""
    of_form = lexemes_of(links, edition).of_form
    return csr_array((np.ones(len(of_form), np.float32), (np.arange(len(of_form)), of_form)))


def pivot_membership(links: Links) -> csr_array:
    """The pivots' forms × their lexemes."""
    return block_diag([membership(links, name) for name in links.pivots], format="csr")


def lexeme_profiles(links: Links, edition: str, profiles: csr_array) -> csr_array:
    """Lexemes × the pivots' lexemes, from the edition's `form_profiles`."""
    return csr_array(membership(links, edition).T @ profiles @ pivot_membership(links))
