"""For each occurrence of a word, the span of the other edition that its links lead to.

Many questions are answered in one pass. Within it, tokens go by their numbers in two excerpts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coco.alignment.links import Links
from coco.alignment.meeting import Excerpt, Met
from coco.lexicon.index import Index, index_of
from coco.lexicon.occurrences import Occurrences, ranges
from coco.lexicon.phrases import CLAIMED, OWN, REACH, UNCLAIMED, Windows, whole_spans

_GAP = 2  # tokens that may stand between the partners of a phrase's words

Question = tuple[Occurrences, str]  # what does this edition have for these occurrences?


class Partners(NamedTuple):
    """One entry for each occurrence that has a link."""

    occurrence: np.ndarray  # among those of all the questions, one after another
    term: np.ndarray  # numbered through all the questions likewise
    start: np.ndarray  # of its whole rendering, in the other edition's tokens
    stop: np.ndarray
    key: np.ndarray  # the same for the same lexemes and term
    probability: np.ndarray  # of its best link
    joint: np.ndarray  # the partner renders the next word as well, as `Hohepriester` does `high` and `priest`


class _Asked(NamedTuple):
    """One entry an occurrence, in the source's excerpt."""

    question: np.ndarray
    sentence: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    term: np.ndarray


def partners(links: Links, questions: Sequence[Question]) -> Partners | None:
    """What the occurrences are linked with; None if nothing. The questions share their source or target."""
    asked, source, target = _excerpts(links, questions)
    indexes, met = [index_of(links, edition) for _, edition in questions], links.meet(source, target)
    runs = [index.lexemes_at(places) for index, (_, places) in zip(indexes, target.runs(), strict=True)]
    lexemes, near = np.concatenate(runs), _near(asked, met, source.offsets[-1])
    owner, place, probability = _best_links(indexes, lexemes, asked, near)
    if not len(owner):
        return None
    best = np.diff(owner, prepend=-1) > 0
    asked, middle = _Asked(*(column[owner[best]] for column in asked)), place[best]
    reach = REACH + (_GAP + 1) * int((asked.stop - asked.start).max() - 1)
    first, last = _hulls(np.cumsum(best) - 1, place, middle)
    windows, origin = _windows(lexemes, target.offsets, asked, met, middle, reach), middle - reach
    first, last, keys = whole_spans(indexes, windows, first - origin, last - origin)
    origin = target.places[middle] - reach
    joint = _joint(links, source, asked, near, middle)
    return Partners(owner[best], asked.term, first + origin, last + origin, keys, probability[best], joint)


def _excerpts(links: Links, questions: Sequence[Question]) -> tuple[_Asked, Excerpt, Excerpt]:
    """The occurrences, and the sentences that hold them on either side."""
    row, start, stop, term = (
        np.concatenate([getattr(found, column) for found, _ in questions])
        for column in ("row", "start", "stop", "term")
    )
    question = np.repeat(np.arange(len(questions)), [len(found.row) for found, _ in questions])
    pairs, sentence = np.unique(question << 32 | row, return_inverse=True)
    rows = np.split(pairs & 2**32 - 1, np.searchsorted(pairs >> 32, np.arange(1, len(questions))))
    source = Excerpt.of(links.corpus, [found.edition for found, _ in questions], rows)
    target = Excerpt.of(links.corpus, [edition for _, edition in questions], rows)
    shift, term = (source.offsets[:-1] - source.starts)[sentence], question * (term.max() + 1) + term
    return _Asked(question, sentence, start + shift, stop + shift, term), source, target


def _near(asked: _Asked, met: Met, tokens: int) -> Met:
    """The links of the occurrences and of the tokens beside them, in order."""
    wanted = np.zeros(tokens + 1, bool)
    wanted[ranges(asked.start - 1, asked.stop + 1)[1]] = True
    kept = np.flatnonzero(wanted[met.source])
    kept = kept[np.argsort(met.source[kept] << 32 | met.target[kept], kind="stable")]
    return Met(*(column[kept] for column in met))


def _best_links(
    indexes: Sequence[Index], lexemes: np.ndarray, asked: _Asked, linked: Met
) -> tuple[np.ndarray, ...]:
    """The best link of each token of each occurrence: occurrence, partner and probability, best first.

    Of several partners the best is the one that the term is linked with most, for its frequency.
    """
    occurrence, places = ranges(asked.start, asked.stop)
    token, link = ranges(*(np.searchsorted(linked.source, places, side) for side in ("left", "right")))
    owner, partner, probability = occurrence[token], linked.target[link], linked.probability[link]
    lexeme = lexemes[partner]
    _, pair = np.unique(asked.term[owner] << 32 | lexeme, return_inverse=True)
    own = np.split(lexeme, np.searchsorted(asked.question[owner], np.arange(1, len(indexes))))
    counts = np.concatenate([index.counts[some] for index, some in zip(indexes, own, strict=True)])
    merit = probability * np.bincount(pair, probability)[pair] / np.sqrt(counts)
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


def _windows(
    lexemes: np.ndarray, offsets: np.ndarray, asked: _Asked, linked: Met, middle: np.ndarray, reach: int
) -> Windows:
    """The `reach` tokens on either side of each occurrence's best partner."""
    places = middle + np.arange(-reach, reach + 1)[:, None]
    inside = (places >= offsets[asked.sentence]) & (places < offsets[asked.sentence + 1])
    # Each token is claimed by its strongest link, and of equals by the first.
    claims = np.zeros(len(lexemes), np.int64)
    np.maximum.at(claims, linked.target, linked.probability.view(np.int32) * np.int64(2**32) - linked.source)
    claims = claims.take(places, mode="clip")
    claim = -claims & 2**32 - 1
    own = (claim >= asked.start) & (claim < asked.stop)
    votes = np.where(claims == 0, UNCLAIMED, np.where(own, OWN, CLAIMED)) * inside
    return Windows(np.where(inside, lexemes.take(places, mode="clip"), -1), votes, asked.term, asked.question)


def _joint(links: Links, source: Excerpt, asked: _Asked, linked: Met, middle: np.ndarray) -> np.ndarray:
    """Whether the token at `middle` is also linked with a word beside the occurrence, grammar words aside."""
    pairs, beside = linked.source << 32 | linked.target, np.array([asked.start - 1, asked.stop])
    wanted = beside << 32 | middle
    side, also = np.nonzero(pairs.take(np.searchsorted(pairs, wanted), mode="clip") == wanted)
    places = (source.starts - source.offsets[:-1])[asked.sentence[also]] + beside[side, also]
    editions, joint = np.array(source.editions)[asked.question[also]], np.zeros(len(middle), bool)
    for edition in set(editions.tolist()):
        home, own = index_of(links, edition), editions == edition
        joint[also[own][~home.frequent[home.lexemes_at(places[own])]]] = True
    return joint
