"""How another edition renders each occurrence of a word, by its links. Every answer counts these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from coco.alignment.links import Links
from coco.lexicon.index import Index, index_of
from coco.lexicon.names import citation, forms_at
from coco.lexicon.occurrences import SAMPLE, Occurrences, sample
from coco.lexicon.partners import Partners, Question, partners

_BATCH = 20_000  # occurrences that are linked in one pass
_ENOUGH = 5  # occurrences, to say that a word has no counterpart
_LINKED = 0.3  # of its occurrences, may still have a link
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
    joint: np.ndarray  # its rendering is that of the word beside it too
    plain: np.ndarray  # it is a headword, and the form that was typed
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
            compared >= _ENOUGH
            and uses.max(initial=0) < _USUAL * compared
            and uses.sum() < _LINKED * compared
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
        return citation(self.index, self.naming_places(rendering), len(self.lexemes(rendering)))

    def naming_places(self, rendering: int) -> np.ndarray:
        """Where it renders the headword, if anywhere: `teach` leads to `учить`, and `teacher` does not."""
        members = self.members(rendering)
        return self.start[members[self.plain[members]] if self.plain[members].any() else members]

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
    """What `target` has for each occurrence. Of more than `limit`, about that many are compared."""
    return render_each(links, [(found, target)], limit)[0]


def render_each(links: Links, questions: Sequence[Question], limit: int | None = SAMPLE) -> list[Renderings]:
    """`render` for many pairs of occurrences and target, which share their source or their target.

    It gives the same as one call for each, in a fraction of the time.
    """
    samples: dict[tuple[int, str], tuple[Occurrences, np.ndarray, np.ndarray]] = {}
    chosen = []
    for found, target in questions:
        there = index_of(links, target)
        key = id(found), "" if there.complete else target  # editions without gaps get the same sample
        if key not in samples:
            samples[key] = _comparable(index_of(links, found.edition), found, there, limit)
        chosen.append((links.corpus.edition(target), there, *samples[key]))
    batches = np.cumsum([len(found.row) for _, _, found, *_ in chosen], dtype=int) // _BATCH
    rendered = []
    for _, members in groupby(zip(batches.tolist(), chosen, strict=True), itemgetter(0)):
        batch = [member for _, member in members]
        columns = _choices(links, [(found, target) for target, _, found, *_ in batch])
        for (target, there, found, *rest), own in zip(batch, columns, strict=True):
            rendered.append(Renderings(found, target, there, *own, *rest))
    return rendered


def _comparable(
    home: Index, found: Occurrences, there: Index, limit: int | None
) -> tuple[Occurrences, np.ndarray, np.ndarray]:
    """A sample of the occurrences whose sentences the other edition has, with its `plain` and `sampled`."""
    if there.complete:
        total, found = len(found.row), found.take(sample(found.row, limit))
    else:
        present = np.flatnonzero(there.present[found.row])
        total, found = len(present), found.take(present[sample(found.row[present], limit)])
    plain = found.typed & home.is_headword[home.part.tokens[found.start]] & (found.stop - found.start == 1)
    return found, plain, np.full(found.term.max(initial=0) + 1, len(found.row) / max(total, 1))


def _choices(links: Links, questions: Sequence[Question]) -> Iterator[tuple[np.ndarray, ...]]:
    """For each question, the columns of its `Renderings` from `choice` to `joint`."""
    bounds = np.cumsum([0, *(len(found.row) for found, _ in questions)])
    choice, probability, joint = (np.full(bounds[-1], empty) for empty in (-1, 0.0, False))
    start, stop = np.zeros((2, bounds[-1]), np.int64)
    if bounds[-1] and (linked := partners(links, questions)):
        at = linked.occurrence
        start[at], stop[at] = linked.start, linked.stop
        probability[at], joint[at] = linked.probability, linked.joint
        choice[at] = _ranks(linked, np.searchsorted(bounds, at, side="right"))
    for first, last in pairwise(bounds.tolist()):
        yield tuple(column[first:last] for column in (choice, start, stop, probability, joint))


def _ranks(linked: Partners, question: np.ndarray) -> np.ndarray:
    """Number each question's keys by term, then from the commonest down. The surer links settle a tie."""
    _, first, group, sizes = np.unique(linked.key, True, True, True)
    order = np.lexsort((first, -np.bincount(group, linked.probability), -sizes, linked.term[first]))
    return np.argsort(order)[group] - np.searchsorted(question[first[order]], question)
