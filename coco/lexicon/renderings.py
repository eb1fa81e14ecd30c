"""How another edition renders each occurrence of a word, by its links. Every answer counts these."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coco.alignment.links import Links, TokenLinks
from coco.lexicon.index import Index, index_of
from coco.lexicon.occurrences import SAMPLE, Occurrences, spread
from coco.lexicon.phrases import CLAIMED, OWN, REACH, UNCLAIMED, Windows, whole_spans
from coco.lexicon.written import as_tokens, written

_GAP = 2  # tokens that may stand between the partners of a phrase's words
_ENOUGH = 5  # occurrences, to say that a word has no counterpart
_USUAL = 0.15  # of a word's occurrences, for a rendering to be its counterpart


@dataclass(frozen=True, eq=False)
class Renderings:
    """The occurrences that were compared with another edition, and what renders each there.

    A rendering is a lexeme or a phrase of lexemes. They are numbered by term, then from the commonest down.
    """

    found: Occurrences  # those in sentences that the other edition has
    edition: str  # the other edition
    index: Index  # and its index
    choice: np.ndarray  # each occurrence's rendering; -1 where it has no link
    start: np.ndarray  # and where that stands in the other edition's tokens; 0:0 where there is none
    stop: np.ndarray
    probability: np.ndarray  # of the occurrence's best link
    sampled: np.ndarray  # for each term, the share of its comparable occurrences that `found` holds

    def __len__(self) -> int:
        return len(self.uses)

    @cached_property
    def uses(self) -> np.ndarray:
        """How many occurrences each rendering renders."""
        return np.bincount(self.choice + 1, minlength=1)[1:]

    @cached_property
    def _grouped(self) -> tuple[np.ndarray, np.ndarray]:
        return np.argsort(self.choice, kind="stable"), np.cumsum(np.bincount(self.choice + 1, minlength=1))

    @cached_property
    def compared(self) -> np.ndarray:
        """How many occurrences of each term were compared."""
        return np.bincount(self.found.term, minlength=len(self.sampled))

    @cached_property
    def _bounds(self) -> np.ndarray:
        order, ends = self._grouped
        return np.searchsorted(self.found.term[order[ends[:-1]]], np.arange(len(self.compared) + 1))

    def of_term(self, term: int = 0) -> range:
        """A term's renderings, commonest first."""
        return range(self._bounds[term], self._bounds[term + 1])

    def unlinked(self, term: int = 0) -> np.ndarray:
        """A term's occurrences that have no link, as positions in `found`."""
        members = self.members(-1)
        return members[self.found.term[members] == term]

    def lacks_counterpart(self, term: int = 0) -> bool:
        """Whether a term mostly goes without a link, and no rendering is usual: `the` in Finnish."""
        uses, compared = self.uses[self._bounds[term] : self._bounds[term + 1]], self.compared[term]
        return bool(
            compared >= _ENOUGH and uses.max(initial=0) < _USUAL * compared and 2 * uses.sum() < compared
        )

    def overlaps(self, there: Occurrences) -> np.ndarray:
        """Whether each occurrence's rendering has a token in common with any of `there`."""
        before = np.searchsorted(there.start, self.stop)  # how many start before the rendering ends
        return np.append(0, there.stop)[before] > self.start

    def members(self, rendering: int) -> np.ndarray:
        """The occurrences that it renders, as positions in `found`; for -1, those without a link."""
        order, ends = self._grouped
        return order[ends[rendering] if rendering >= 0 else 0 : ends[rendering + 1]]

    def rows(self, rendering: int) -> np.ndarray:
        """The sentences in which it is the rendering."""
        return np.unique(self.found.row[self.members(rendering)])

    def sentences(self, members: np.ndarray) -> int:
        """How many sentences hold these occurrences of one term. From a sample, it is an estimate for all."""
        rows = self.found.row[members]
        return round(len(set(rows.tolist())) / self.sampled[self.found.term[members[0]]]) if len(rows) else 0

    def lexemes(self, rendering: int) -> tuple[int, ...]:
        """Its lexemes, sorted: the same tuple whichever word it renders."""
        first = self.members(rendering)[0]
        forms = self.index.part.tokens[self.start[first] : self.stop[first]]
        return tuple(sorted(self.index.lexemes.of_form[forms].tolist()))

    def word(self, rendering: int) -> str:
        """Its headword, or the phrase in its plainest form, as the edition writes it."""
        members = self.members(rendering)
        return citation(self.index, self.start[members], len(self.lexemes(rendering)))

    def forms(self, rendering: int) -> dict[str, int]:
        """The forms in which it renders the word, spelt as tokens, and how often. Commonest first."""
        return forms_at(self.index, self.start[self.members(rendering)], len(self.lexemes(rendering)))

    def places(self, rendering: int) -> np.ndarray:
        """Everywhere that it starts in the other edition, whatever it renders there."""
        starts, length = self.start[self.members(rendering)], len(self.lexemes(rendering))
        orders = self.index.lexemes.of_form[self.index.part.tokens[starts[:, None] + np.arange(length)]]
        slots = ([self.index.forms(lexeme) for lexeme in order] for order in set(map(tuple, orders.tolist())))
        found = [self.index.matches(forms) for forms in slots]
        return found[0] if len(found) == 1 else np.unique(np.concatenate(found))


def render(links: Links, found: Occurrences, target: str, limit: int | None = SAMPLE) -> Renderings:
    """What `target` has for each occurrence. Of more than `limit`, that many evenly spread are compared."""
    target, index = links.corpus.edition(target), index_of(links, target)
    present = np.flatnonzero(index.part.offsets[found.row + 1] > index.part.offsets[found.row])
    found = found.take(present[spread(len(present), limit)])
    choice, probability = np.full(len(found.row), -1), np.zeros(len(found.row))
    start, stop = np.zeros((2, len(found.row)), np.int64)
    if len(found.row):
        linked = links.between(found.edition, target, np.unique(found.row))
        owner, place, strength = _partners(index, found, linked)
        if len(owner):
            best = np.diff(owner, prepend=-1) > 0
            at, middle = owner[best], place[best]
            reach = REACH + (_GAP + 1) * int((found.stop - found.start).max() - 1)
            windows = _windows(index, found.take(at), linked, middle, reach)
            first, last = _hulls(np.cumsum(best) - 1, place, middle)
            first, last, keys = whole_spans(index, windows, first - middle + reach, last - middle + reach)
            start[at], stop[at], probability[at] = (
                first + middle - reach,
                last + middle - reach,
                strength[best],
            )
            choice[at] = _ranks(keys, found.term[at], probability[at])
    sampled = np.full(found.term.max(initial=0) + 1, len(found.row) / max(len(present), 1))
    return Renderings(found, target, index, choice, start, stop, probability, sampled)


def citation(index: Index, starts: np.ndarray, length: int) -> str:
    """The name of the lexeme or phrase that stands at each of `starts`, as the edition writes it."""
    if length == 1:
        form = naming_form(index, starts)
        own = starts[index.part.tokens[starts] == form]
        return written(index, own if len(own) > 2 else index.places([form]))

    # Headwords side by side need not agree, so a phrase is named by a form that it really has.
    def plainness(variant: tuple[int, ...]) -> float:
        plain = sum(index.headword(index.lexemes.of_form[form]) == form for form in variant)
        return len(attested[variant]) * 4**plain

    attested = variants(index, starts, length)
    return written(index, attested[max(attested, key=plainness)], length)


def naming_form(index: Index, starts: np.ndarray) -> int:
    """The form that names the lexeme at `starts`: its headword, unless that is too seldom among them.

    Lexemes are learnt, and may hold two words. `liberty` is linked with `Freiheit`, and never with `frei`.
    """
    found = index.part.tokens[starts]
    forms = index.forms(index.lexemes.of_form[found[0]])
    uses, counts = np.bincount(np.searchsorted(forms, found), minlength=len(forms)), index.form_counts[forms]
    expected = counts * len(starts) / counts.sum()
    return int(forms[np.argmax(index.lexemes.citation[forms] + 2 * np.log((uses + 0.2) / (expected + 0.2)))])


def forms_at(index: Index, starts: np.ndarray, length: int) -> dict[str, int]:
    """What stands at `starts`, spelt as tokens, and how often. Commonest first."""
    return {
        as_tokens(index, places[0], length): len(places)
        for places in variants(index, starts, length).values()
    }


def variants(index: Index, starts: np.ndarray, length: int) -> dict[tuple[int, ...], np.ndarray]:
    """Each run of forms that stands at `starts`, with its places. Commonest first."""
    runs, found = index.part.tokens[starts[:, None] + np.arange(length)], {}
    order = np.lexsort(runs.T)
    changes = np.flatnonzero((runs[order[1:]] != runs[order[:-1]]).any(axis=1)) + 1
    for members in sorted(np.split(order, changes), key=len, reverse=True):
        found[tuple(runs[members[0]].tolist())] = starts[members]
    return found


def _ranges(first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of all the ranges `first:last`, after the range that each comes from."""
    owner = np.repeat(np.arange(len(first)), last - first)
    return owner, np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]


def _partners(index: Index, found: Occurrences, linked: TokenLinks) -> tuple[np.ndarray, ...]:
    """The best link of each token of each occurrence: occurrence, partner and probability, best first.

    Of several partners the best is the one that the term is linked with most, for its frequency.
    """
    occurrence, places = _ranges(found.start, found.stop)
    order = np.argsort(linked.source, kind="stable")
    sources = linked.source[order]
    token, link = _ranges(np.searchsorted(sources, places), np.searchsorted(sources, places, side="right"))
    owner, partner, probability = (
        occurrence[token],
        linked.target[order[link]],
        linked.probability[order[link]],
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
    claims, order = np.zeros(len(index.part.tokens), np.int32), np.argsort(linked.probability, kind="stable")
    claims[linked.target[order]] = linked.source[order] + 1  # the strongest link is written last
    claim = claims[places] - 1
    own = (claim >= found.start[:, None]) & (claim < found.stop[:, None])
    votes = np.select([~inside, own, claim < 0], [0, OWN, UNCLAIMED], CLAIMED)
    return Windows(np.where(inside, index.lexemes.of_form[index.part.tokens[places]], -1), votes, found.term)


def _ranks(keys: np.ndarray, term: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """Number the keys by term, then from the commonest down. The surer links settle a tie."""
    _, first, group, sizes = np.unique(keys, True, True, True)
    order = np.lexsort((first, -np.bincount(group, probability), -sizes, term[first]))
    return np.argsort(order)[group]
