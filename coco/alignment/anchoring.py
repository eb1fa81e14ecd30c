"""Aligning editions with the pivots. Each token keeps its best partner in each pivot: its anchor."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from coco.alignment.aligner import ROUNDS, candidates, first_pass
from coco.alignment.anchors import FULL, diagonal
from coco.alignment.model import Candidates
from coco.alignment.stems import Stemmed, learn_stems, stemmed
from coco.corpus.edition import Edition
from coco.plumbing.derived import Arrays
from coco.plumbing.lanes import kernel
from coco.plumbing.parallel import thread_map

_QUICK_ROUNDS = 2  # for an edition that is no pivot; several pivots make up for each other's errors


def anchor_pivots(pivots: Mapping[str, Edition]) -> dict[str, Arrays]:
    """The pivots' anchors in each other. Each pair is aligned once, and a token is its own anchor."""
    parts = list(pivots.values())
    plain = list(thread_map(stemmed, parts))

    def learn(own: int) -> Stemmed:
        return _with_stems(parts[own], plain[own], plain[:own] + plain[own + 1 :] or plain)

    texts = list(thread_map(learn, range(len(parts))))
    found = [_no_anchors(text, len(parts)) for text in texts]
    pairs = list(combinations(range(len(parts)), 2))
    for number, links in candidates([(texts[a], texts[b]) for a, b in pairs], ROUNDS, "Linking words"):
        a, b = pairs[number]
        _keep_best(found[a], b, texts[a], texts[b], links)
        _keep_best(found[b], a, texts[b], texts[a], Candidates(links.target, links.source, *links[2:]))
    for own, arrays in enumerate(found):
        arrays["strengths"][:, own] = FULL
    return dict(zip(pivots, found, strict=True))


def anchor(name: str, edition: Edition, pivots: Sequence[Stemmed]) -> Arrays:
    """The anchors of an edition that is no pivot."""
    text = _with_stems(edition, stemmed(edition), pivots)
    found = _no_anchors(text, len(pivots))
    pairs = [(text, pivot) for pivot in pivots]
    for column, links in candidates(pairs, _QUICK_ROUNDS, f"Linking the words of {name}"):
        _keep_best(found, column, text, pivots[column], links)
    return found


def _with_stems(edition: Edition, text: Stemmed, others: Sequence[Stemmed]) -> Stemmed:
    """Learn the stems from the first of `others` that shares about as many sentences as any."""
    shared = np.array([np.count_nonzero(edition.lengths * np.diff(other.offsets)) for other in others])
    partner = others[int(np.argmax(shared >= 0.9 * shared.max()))]
    return text._replace(stems=learn_stems(edition, first_pass(text, partner)))


def _no_anchors(text: Stemmed, pivots: int) -> dict[str, np.ndarray]:
    assert text.stems is not None
    shape = len(text.tokens), pivots
    return {"shifts": np.zeros(shape, np.int8), "strengths": np.zeros(shape, np.uint8), "stems": text.stems}


def _keep_best(anchors: Arrays, column: int, text: Stemmed, pivot: Stemmed, links: Candidates) -> None:
    shifts = links.target - diagonal(links.source, links.sentence, text.offsets, pivot.offsets)
    strengths = links.probability * np.float32(FULL)
    _replace_weaker(anchors["shifts"], anchors["strengths"], column, links.source, shifts, strengths)


@kernel
def _replace_weaker(
    shifts: np.ndarray,
    strengths: np.ndarray,
    column: int,
    tokens: np.ndarray,
    new_shifts: np.ndarray,
    new_strengths: np.ndarray,
) -> None:
    for link, token in enumerate(tokens):
        # Only a sentence hundreds of tokens longer than its twin has a shift that no byte holds.
        if new_strengths[link] > strengths[token, column] and abs(new_shifts[link]) < 128:
            shifts[token, column], strengths[token, column] = new_shifts[link], np.rint(new_strengths[link])
