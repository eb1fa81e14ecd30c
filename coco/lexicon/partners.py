"""For each occurrence of a word, the span of the other edition that its links lead to."""

from typing import NamedTuple

import numpy as np

from coco.alignment.links import Links, TokenLinks
from coco.lexicon.index import Index, index_of
from coco.lexicon.occurrences import Occurrences, ranges
from coco.lexicon.phrases import CLAIMED, OWN, REACH, UNCLAIMED, Windows, whole_spans

_GAP = 2  # tokens that may stand between the partners of a phrase's words


class Partners(NamedTuple):
    """One entry for each occurrence that has a link."""

    occurrence: np.ndarray
    start: np.ndarray  # of its whole rendering, in the other edition's tokens
    stop: np.ndarray
    key: np.ndarray  # the same for the same lexemes and term
    probability: np.ndarray  # of its best link
    joint: np.ndarray  # the partner renders the next word as well, as `Hohepriester` does `high` and `priest`


def partners(links: Links, found: Occurrences, target: str) -> Partners | None:
    """What the occurrences are linked with in `target`; None if nothing."""
    index, linked = index_of(links, target), links.between(found.edition, target, np.unique(found.row))
    owner, place, probability = _best_links(index, found, linked)
    if not len(owner):
        return None
    best = np.diff(owner, prepend=-1) > 0
    found, middle = found.take(owner[best]), place[best]
    reach = REACH + (_GAP + 1) * int((found.stop - found.start).max() - 1)
    first, last = _hulls(np.cumsum(best) - 1, place, middle)
    windows, origin = _windows(index, found, linked, middle, reach), middle - reach
    first, last, keys = whole_spans(index, windows, first - origin, last - origin)
    joint = _joint(index_of(links, found.edition), found, linked, middle)
    return Partners(owner[best], first + origin, last + origin, keys, probability[best], joint)


def _best_links(index: Index, found: Occurrences, linked: TokenLinks) -> tuple[np.ndarray, ...]:
    """The best link of each token of each occurrence: occurrence, partner and probability, best first.

    Of several partners the best is the one that the term is linked with most, for its frequency.
    """
    occurrence, places = ranges(found.start, found.stop)
    token, link = ranges(*(np.searchsorted(linked.source, places, side) for side in ("left", "right")))
    owner, partner, probability = (
        occurrence[token],
        linked.target[link],
        linked.probability[link],
    )
    lexeme = index.lexemes.of_form[index.part.tokens[partner]]
    _, pair = np.unique(found.term[owner].astype(np.int64) * len(index.counts) + lexeme, return_inverse=True)
    merit = probability * np.bincount(pair, probability)[pair] / np.sqrt(index.counts[lexeme])
    ranked = np.lexsort((-merit, owner))
    best = ranked[np.sort(np.unique(token[ranked], return_index=True)[1])]
    return owner[best], partner[best], probability[best]


def _hulls(owner: np.ndarray, place: np.ndarray, middle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each occurrence, the span of the partners that stand together with the one at `middle`."""
    first, last = middle.copy(), middle + 1
    for _ in range(np.bincount(owner).max() - 1):
        near = (place >= first[owner] - _GAP - 1) & (place <= last[owner] + _GAP)
        np.minimum.at(first, owner[near], place[near])
        np.maximum.at(last, owner[near], place[near] + 1)
    return first, last


def _windows(index: Index, found: Occurrences, linked: TokenLinks, middle: np.ndarray, reach: int) -> Windows:
    """The `reach` tokens on either side of each occurrence's best partner."""
    places, offsets = middle[:, None] + np.arange(-reach, reach + 1), index.part.offsets
    inside = (places >= offsets[found.row, None]) & (places < offsets[found.row + 1, None])
    places = places.clip(0, len(index.part.tokens) - 1)
    # By token, and the strongest link of each first.
    order = np.argsort(linked.target - linked.probability.astype(float) / 2, kind="stable")
    strongest = order[np.searchsorted(linked.target[order], places).clip(max=len(order) - 1)]
    claim = np.where(linked.target[strongest] == places, linked.source[strongest], -1)
    own = (claim >= found.start[:, None]) & (claim < found.stop[:, None])
    votes = np.select([~inside, own, claim < 0], [0, OWN, UNCLAIMED], CLAIMED)
    return Windows(np.where(inside, index.lexemes.of_form[index.part.tokens[places]], -1), votes, found.term)


def _joint(home: Index, found: Occurrences, linked: TokenLinks, middle: np.ndarray) -> np.ndarray:
    """Whether the token at `middle` is also linked with a word beside the occurrence, grammar words aside."""
    pairs, joint = linked.source.astype(np.int64) << 32 | linked.target, np.zeros(len(middle), bool)
    for beside in (found.start - 1, found.stop):
        wanted = beside.astype(np.int64) << 32 | middle
        also = np.flatnonzero(pairs[np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)] == wanted)
        joint[also] |= ~home.frequent[home.lexemes.of_form[home.part.tokens[beside[also]]]]
    return joint
