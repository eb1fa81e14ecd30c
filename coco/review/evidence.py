"""The evidence about one edition. Each kind is gathered once, for the scores and for the reasons."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from coco.alignment.links import Links
from coco.corpus.check.copies import find_copies
from coco.corpus.check.shifts import find_shifts
from coco.corpus.edition import Edition
from coco.corpus.verses import reference
from coco.lexicon.lexemes import prepare_lexemes
from coco.plumbing.derived import Arrays
from coco.review import gaps, names
from coco.review.books import misplaced_books
from coco.review.content import content_odds, pooled_odds
from coco.review.marks import Span
from coco.review.support import Support, support, token_rows

_FOR_SHIFTS = 6  # references
_SUPPORTED = 0.3  # a book's mean token odds; about 1 for a translation, and 0 for another text


class Evidence:
    """`edition` is judged by `references`, and may be read beside `shown` too."""

    def __init__(self, links: Links, edition: str, references: Sequence[str], shown: Sequence[str]) -> None:
        self.links, self.corpus, self.edition, self.references = links, links.corpus, edition, references
        self.others = list(dict.fromkeys([*shown, *references]))
        self._originals = find_copies(self.corpus.select([edition, *references]))

    @cached_property
    def beside(self) -> dict[str, Support]:
        """The edition beside each of the others. Copies are no translations, so they are not compared."""

        def translated(name: str) -> np.ndarray:
            return (self.corpus[name].lengths > 0) & (self._originals.get(name, -1) < 0)

        prepare_lexemes(self.links, [self.edition, *self.others])
        shared = {name: translated(self.edition) & translated(name) for name in self.others}
        own = self.edition, self.corpus[self.edition], self.links.derived.of(self.edition)
        supports = self.links.each(partial(_compare, *own, shared), self.others, "Comparing editions")
        return dict(zip(self.others, supports, strict=True))

    @cached_property
    def supports(self) -> list[Support]:
        return [self.beside[name] for name in self.references]

    @cached_property
    def token_odds(self) -> np.ndarray:
        return pooled_odds(self.corpus[self.edition], self.supports)

    @cached_property
    def content(self) -> dict[str, np.ndarray]:
        return content_odds(self.corpus, self.edition, self.supports)

    @cached_property
    def swaps(self) -> dict[str, names.Swaps]:
        return {kind: names.swaps(self.links, self.edition, self.supports, kind) for kind in names.KINDS}

    @cached_property
    def figures(self) -> dict[int, Span]:
        return names.strange_figures(self.links, self.edition, self.references)

    @cached_property
    def passages(self) -> dict[int, tuple[str, str]]:
        """The rows of shifted passages and misplaced books, each with its problem and reason."""
        corpus = self.corpus.select([self.edition, *self.references[:_FOR_SHIFTS]])
        found: dict[int, tuple[str, str]] = {}
        for _, first, last, offset in find_shifts(corpus, [self.edition]):
            if offset:
                passage = f"{reference(corpus.ids[first])} to {reference(corpus.ids[last])}"
                way = "earlier" if offset > 0 else "later"
                detail = f"{passage} stands {abs(offset)} {way} than in the other editions."
                found |= dict.fromkeys(range(first, last + 1), ("shifted", detail))
        for book in misplaced_books(corpus, self.edition, corpus, self.references[0]):
            rows = set(map(corpus.row, book.ids))
            # Sentences that are cut short have the wrong lengths too, but their words have support.
            foreign = (
                self.token_odds[np.isin(token_rows(corpus[self.edition].offsets), list(rows))].mean()
                < _SUPPORTED
            )
            if book.problem == "misnumbered" or (
                foreign and not book.is_explained_by(len(rows & found.keys()))
            ):
                found |= dict.fromkeys(rows, ("other text", book.detail))
        return found

    @cached_property
    def copies(self) -> dict[int, str]:
        """The untranslated rows, each with its reason."""
        corpus, originals = self.corpus, dict[int, str]()
        doubtful = np.flatnonzero(np.max(list(self.content.values()), axis=0) > -1)
        for name in reversed(dict.fromkeys([*self.references, *corpus.editions])):
            rows = np.arange(len(corpus)) if name in self.references else doubtful
            originals |= dict.fromkeys(gaps.untranslated(corpus, self.edition, name, rows).tolist(), name)
        exact = enumerate(self._originals.get(self.edition, ()))
        originals |= {row: self.references[number - 1] for row, number in exact if number >= 0}
        found = {row: f"It has the words of {name}." for row, name in originals.items()}
        for note in (note for note in corpus.notes if note[:2] == (self.edition, "untranslated")):
            rows_left_out = (row for row in map(corpus.find, note.ids) if row is not None)
            found |= dict.fromkeys(rows_left_out, "It was a copy of another edition's, so it was left out.")
        return found


def _compare(
    edition: str,
    part: Edition,
    sets: dict[str, Arrays],
    shared: dict[str, np.ndarray],
    links: Links,
    other: str,
) -> Support:
    """`support`, also on a cluster's worker, whose `links` lack the edition and what was derived for it."""
    if edition not in links.corpus.parts:
        links = links.beside(edition, part)
        links.derived.sets |= {(kind, edition): arrays for kind, arrays in sets.items()}
    return support(links, edition, other, shared[other])
