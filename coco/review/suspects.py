"""The review: an edition's sentences, the most suspect first, each with a reason."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.corpus.check.shifts import find_shifts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import default_edition, language_of
from coco.corpus.verses import reference
from coco.lexicon.lexemes import lexemes_of
from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map
from coco.review import gaps, names
from coco.review.books import misplaced_books
from coco.review.content import content_odds, pooled_odds
from coco.review.marks import Span, marked_tokens
from coco.review.support import Support, ranked_references, support, weakest_runs

PROBLEMS = {
    "other text": "Another sentence's text",
    "omitted": "Something omitted",
    "added": "Something added",
    "replaced": "Different words",
    "name": "A different name",
    "number": "A different number",
    "untranslated": "Left untranslated",
    "missing": "Missing",
    "shifted": "Shifted",
}
REFERENCES = 12
_SURE = 6.0  # the log odds of a problem that is seen rather than estimated
_IN_PASSAGE = 1.0  # and of a sentence that looks sound in a misplaced passage
_PLACED = 300  # sentences whose true place is looked for
_QUOTED = 80  # characters
_KINDS = {"name": names.name_lexemes, "number": names.number_lexemes}


class Reason(NamedTuple):
    detail: str
    marked: Sequence[Span] = ()
    beside_marked: Sequence[Span] = ()


def review(links: Links, edition: str, beside: str | None = None) -> pd.DataFrame:
    """The sentences of `edition`, the most suspect first. `Space.review` describes the columns."""
    corpus, edition = links.corpus, links.corpus.edition(edition)
    if not (ranked := ranked_references(links, edition)):
        raise CocoError(
            f"No other edition has any sentence of {edition}, so there is nothing to compare with."
        )
    beside = corpus.edition(beside) if beside else usual_beside(corpus, edition)
    if beside == edition:
        raise CocoError(f"Choose another edition than {edition} to show beside it.")
    # Two more editions that the reader can read, for the sentences in which `beside` shows nothing.
    readable = [name for name in ranked if language_of(name) == language_of(beside) and name != beside][:2]
    references = ranked[:REFERENCES]
    editions = list(dict.fromkeys([beside, *readable, *references]))
    links.prepare([edition, *editions])
    supports = thread_map(lambda name: support(links, edition, name), editions, "Comparing editions")
    return _Review(links, edition, references, dict(zip(editions, supports, strict=True)), beside).table()


def usual_beside(corpus: Corpus, edition: str) -> str:
    """The edition to show beside `edition`: a full one in another language, English if there is one."""
    others = [name for name in corpus.editions if name != edition]
    foreign = [name for name in others if language_of(name) != language_of(edition)]
    english = [name for name in others if language_of(name) == "eng"]
    return default_edition(corpus.select(english or foreign or others).well_covered())


@dataclass(frozen=True, eq=False)
class _Review:
    """The evidence about one edition. Each kind is gathered once, for the scores and for the reasons."""

    links: Links
    edition: str
    references: list[str]
    by_name: dict[str, Support]  # the editions to show beside it, in order, and the references
    beside: str

    def table(self) -> pd.DataFrame:
        corpus = self.links.corpus
        problems, scores = self._verdicts()
        rows = np.flatnonzero(np.isfinite(scores))
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        shown = self._shown_beside((problems == "omitted") & (scores > 0))[rows]
        problems = np.where(scores > 0, problems, "")[rows]
        places = gaps.true_places(self.links, self.edition, rows[problems == "other text"][:_PLACED])
        reasons = [
            self._reason(problem, row, name, places) if problem else Reason("")
            for problem, row, name in zip(problems.tolist(), rows.tolist(), shown, strict=True)
        ]
        ids = [corpus.ids[row] for row in rows]
        beside_text = np.full(len(rows), "", object)
        for name in set(shown):
            beside_text[shown == name] = corpus[name].text.take(rows[shown == name]).to_pylist()
        columns = {
            "id": ids,
            "reference": list(map(reference, ids)),
            "score": scores[rows].round(2),
            "problem": problems,
            "detail": [reason.detail for reason in reasons],
            "text": corpus[self.edition].text.take(rows).to_pylist(),
            "beside": shown,
            "beside_text": beside_text,
            "marked": [list(reason.marked) for reason in reasons],
            "beside_marked": [list(reason.beside_marked) for reason in reasons],
        }
        table = pd.DataFrame(columns).assign(fine=False)
        table.attrs["edition"] = self.edition
        return table

    def _verdicts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's likeliest problem, and the log odds of any; -∞ where there is nothing to judge."""
        corpus = self.links.corpus
        odds = dict(self._content)
        odds |= {kind: swaps.odds for kind, swaps in self._swaps.items()}
        odds["number"] = np.where(self._among(self._figures), _SURE / 2, odds["number"])
        judged = np.any([s.shared for s in self._supports], axis=0)
        scores = np.where(judged, np.logaddexp.reduce(list(odds.values())), -np.inf)
        problems = np.array(list(odds), object)[np.argmax(list(odds.values()), axis=0)]
        # One wrong word is the plainer reason, unless the whole sentence is wrong.
        for kind, swaps in self._swaps.items():
            problems[(problems == "replaced") & (swaps.odds > odds["replaced"] - 2)] = kind

        for row, (problem, _) in self._passages.items():
            if judged[row]:
                problems[row], scores[row] = problem, max(scores[row], _IN_PASSAGE)
        missing = gaps.missing_shares(corpus, self.edition, self.references)
        problems[missing > 0], scores[missing > 0] = "missing", _SURE * (2 * missing[missing > 0] - 1)
        copied = self._among(self._copies)
        problems[copied], scores[copied] = "untranslated", np.maximum(scores[copied], _SURE)
        return problems, scores

    def _among(self, rows: Iterable[int]) -> np.ndarray:
        return np.isin(np.arange(len(self.links.corpus)), list(rows))

    def _shown_beside(self, omitted: np.ndarray) -> np.ndarray:
        """For each sentence: `beside` or, if it lacks the sentence or the omitted words too, another edition."""
        corpus, editions = self.links.corpus, list(self.by_name)
        runs = [weakest_runs(self.by_name[name].theirs.odds, corpus[name].offsets)[0] for name in editions]
        telling = ~omitted | (np.array(runs) >= 0.4 * np.median(runs, axis=0))
        present = np.array([corpus[name].lengths > 0 for name in editions])
        return np.array(editions, object)[np.argmax(present * (1 + telling), axis=0)]

    @cached_property
    def _supports(self) -> list[Support]:
        return [self.by_name[name] for name in self.references]

    @cached_property
    def _content(self) -> dict[str, np.ndarray]:
        return content_odds(self.links.corpus, self.edition, self._supports)

    @cached_property
    def _swaps(self) -> dict[str, names.Swaps]:
        return {kind: names.swaps(self.links, self.edition, self._supports, _KINDS[kind]) for kind in _KINDS}

    @cached_property
    def _figures(self) -> dict[int, Span]:
        return names.strange_figures(self.links, self.edition, self.references)

    @cached_property
    def _passages(self) -> dict[int, tuple[str, str]]:
        """The rows of shifted passages and misplaced books, each with its problem and reason."""
        corpus, found = self.links.corpus.select([self.edition, *self.references[:6]]), {}
        books = list(misplaced_books(corpus, self.edition, corpus, self.references[0]))
        for _, first, last, offset in find_shifts(corpus, [self.edition]):
            if offset:
                passage = f"{reference(corpus.ids[first])} to {reference(corpus.ids[last])}"
                way = "earlier" if offset > 0 else "later"
                detail = f"{passage} stands {abs(offset)} {way} than in the other editions."
                found |= dict.fromkeys(range(first, last + 1), ("shifted", detail))
        for problem, ids, detail in books:
            rows = set(map(corpus.row, ids))
            if problem == "misnumbered" or len(rows & found.keys()) <= len(rows) / 3:
                found |= dict.fromkeys(rows, ("other text", detail))
        return found

    @cached_property
    def _copies(self) -> dict[int, str]:
        """The untranslated rows, each with its reason."""
        corpus = self.links.corpus
        notes = [note for note in corpus.notes if note[:2] == (self.edition, "untranslated")]
        left_out = [corpus.find(key) for note in notes for key in getattr(note, "ids", ())]
        found = {
            row: "It was a copy of another edition's, and was left out."
            for row in left_out
            if row is not None
        }
        doubtful = np.flatnonzero(np.max(list(self._content.values()), axis=0) > -1)
        for name in dict.fromkeys([self.beside, *self.references, *corpus.editions]):
            rows = np.arange(len(corpus)) if name in self.references else doubtful
            copied = gaps.untranslated(corpus, self.edition, name, rows).tolist()
            found = dict.fromkeys(copied, f"It has the words of {name}.") | found
        return found

    def _reason(self, problem: str, row: int, beside: str, places: dict[int, int]) -> Reason:
        if problem == "missing":
            return Reason("The other editions have this sentence.")
        if problem == "untranslated":
            return Reason(self._copies[row])
        if row in self._passages:
            return Reason(self._passages[row][1])
        if problem == "other text" and row in places:
            return Reason(f"It reads like {reference(self.links.corpus.ids[places[row]])}.")
        if problem in _KINDS:
            ours, theirs = self._swapped(problem, row, beside)
        else:
            ours = self._weakest(self.edition, self._odds, row) if problem != "omitted" else []
            theirs = (
                self._weakest(beside, self.by_name[beside].theirs.odds, row) if problem != "added" else []
            )
        here, there = self._quoted(self.edition, row, ours), self._quoted(beside, row, theirs)
        if problem == "other text":
            detail = "Few of its words translate those of the other editions."
        elif here and there:
            detail = f"It has {here} where {beside} has {there}."
        elif here or there:
            detail = (
                f"The other editions have nothing like {here}." if here else f"Nothing translates {there}."
            )
        else:
            detail = f"It is {'longer' if problem == 'added' else 'shorter'} than the other editions suggest."
        return Reason(detail, ours, theirs)

    @cached_property
    def _odds(self) -> np.ndarray:
        return pooled_odds(self.links.corpus[self.edition], self._supports)

    def _weakest(self, edition: str, odds: np.ndarray, row: int) -> list[Span]:
        """The run of a sentence's words that has the least support."""
        part = self.links.corpus[edition]
        return marked_tokens(part, row, *weakest_runs(odds, part.offsets[row : row + 2].copy())[1].T)

    def _swapped(self, kind: str, row: int, beside: str) -> tuple[list[Span], list[Span]]:
        """The name or number that the references lack, and the one that `beside` has in its place."""
        rows = {
            name: slice(*self.links.corpus[name].offsets[row : row + 2]) for name in (self.edition, beside)
        }
        chosen, other = _KINDS[kind](self.links, beside), self.links.corpus[beside]
        lacking = self.by_name[beside].theirs.absence[rows[beside]]
        if chosen.any():
            lacking = lacking * chosen[lexemes_of(self.links, beside).of_form[other.tokens[rows[beside]]]]
        theirs = self._strongest(beside, lacking, row)
        if kind == "number" and row in self._figures:
            own, usual = (names.figures(self._text(name, row)) for name in (self.edition, beside))
            return [self._figures[row]], [usual[number] for number in usual if number not in own] or theirs
        return self._strongest(self.edition, self._swaps[kind].doubt[rows[self.edition]], row), theirs

    def _strongest(self, edition: str, doubt: np.ndarray, row: int) -> list[Span]:
        """The most doubtful word of a sentence, if any is doubtful."""
        part = self.links.corpus[edition]
        place = part.offsets[row] + doubt.argmax()
        return marked_tokens(part, row, [place], [place + 1]) if doubt.max() > 0.25 else []

    def _text(self, edition: str, row: int) -> str:
        return self.links.corpus[edition].text[row].as_py()

    def _quoted(self, edition: str, row: int, spans: Sequence[Span]) -> str:
        words = [self._text(edition, row)[start:end] for start, end in spans]
        return ", ".join(
            f"“{text if len(text) <= _QUOTED else text[:_QUOTED].rsplit(' ', 1)[0] + ' …'}”" for text in words
        )
