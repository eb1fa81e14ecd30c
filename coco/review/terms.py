"""The term check: whether an edition renders each key term in the same way everywhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.corpus.verses import reference
from coco.lexicon.names import forms_at
from coco.lexicon.occurrences import Occurrences, spanning
from coco.lexicon.patterns import close_spellings, read_pattern
from coco.lexicon.renderings import Renderings, render
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track
from coco.review.decisions import Decisions
from coco.review.marks import marked_tokens
from coco.review.relatives import Relatives
from coco.review.spellings import Spellings
from coco.review.term_lists import Term, split_renderings

_MISSING = "term rendering id reference source target instead fine key source_marked target_marked"
_LOOSE = 1  # other tokens that may stand among the words of the usual phrase


class TermCheck(NamedTuple):
    """The result of `check_terms`."""

    summary: pd.DataFrame  # a row a term
    missing: pd.DataFrame  # a row a sentence that lacks the term's rendering


@lru_cache(maxsize=4)
def _readers(links: Links, source: str, target: str) -> tuple[Relatives, Relatives, Spellings]:
    """They learn from the whole of both editions, which takes longer than checking a term."""
    return Relatives(links, source), Relatives(links, target), Spellings(links, source, target)


class TermChecker:
    """Checks terms of `source` in `target`."""

    def __init__(self, links: Links, source: str, target: str, decisions: Decisions) -> None:
        self.links, self.decisions = links, decisions
        self.source, self.target, self.spellings = _readers(links, source, target)

    def check(self, terms: Sequence[Term]) -> TermCheck:
        checked = [self._check(term) for term in track(terms, "Checking terms")]
        missing = pd.DataFrame([row for _, rows in checked for row in rows], columns=_MISSING.split())
        return TermCheck(pd.DataFrame([row for row, _ in checked]), missing.astype({"fine": bool}))

    def occurrences(self, term: Term) -> tuple[Occurrences, np.ndarray, str]:
        """Where the source has a term, the rows in which it is to be checked, and a note for the user."""
        patterns, note = [], ""
        for text in (
            split_renderings(term.text) if term.paratext_id else [term.text]
        ):  # a gloss may list several
            with suppress(CocoError):
                patterns.append(read_pattern(self.links, text, self.source.edition))
        found = self.source.union(map(self.source.find, patterns))
        if term.verses:
            rows = np.unique([row for row in map(self.links.corpus.find, term.verses) if row is not None])
            return found.take(np.isin(found.row, rows)), rows.astype(int), ""
        if not len(found.row):
            note = f"Not in the source text.{_hint(self.source, term.text)}"
        elif patterns[0].guessed:
            note = f"Read as a form of “{' '.join(patterns[0].known)}”."
        return found, np.unique(found.row), note

    def _check(self, term: Term) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """A term's row of the summary, and its rows of `missing`."""
        found, listed, note = self.occurrences(term)
        offsets, notes = self.target.index.part.offsets, [note]
        rows = listed[offsets[listed + 1] > offsets[listed]]
        if not len(rows) and not note:
            notes.append("The edition has none of this term's sentences.")
        linked = render(self.links, found, self.target.edition, limit=None)
        if approved := self.decisions.approved(term.key, term.renderings):
            each = {rendering: self._approved_uses(rendering) for rendering in approved}
            uses, usual = self.target.union(each.values()), approved[0]
            absent = [rendering for rendering, own in each.items() if not len(own.row)]
            notes += [f"The edition does not have “{text}”.{_hint(self.target, text)}" for text in absent]
        else:
            uses, usual = self._usual_uses(linked)
        uses = uses.take(np.isin(uses.row, rows) & ~self._misspelled(found, uses, approved))
        lacking = self._lacking(term, linked, np.setdiff1d(rows, uses.row))
        missing = [{"term": term.text, "rendering": usual, "key": term.key} | row for row in lacking]
        undecided = [row for row in missing if not row["fine"]]
        summary = {
            "term": term.text,
            "rendering": usual,
            "approved": "; ".join(approved),
            "forms": ", ".join(self._forms(uses)),
            "sentences": len(rows),
            "rendered": len(rows) - len(missing),
            "missing": len(undecided),
            "consistency": 1 - len(undecided) / len(rows) if len(rows) else np.nan,
            "others": _rivals(linked, undecided),
            "note": " ".join(filter(None, notes)),
            "key": term.key,
        }
        return summary, missing

    def _lacking(self, term: Term, linked: Renderings, rows: np.ndarray) -> Iterator[dict[str, Any]]:
        """The sentences at `rows`, with the term marked in the source and its links in the target."""
        source, target = self.source.index.part, self.target.index.part
        ids, texts = [self.links.corpus.ids[row] for row in rows], target.text.take(rows).to_pylist()
        fine = self.decisions.are_fine(ids, texts, term.key)
        for row, key, text, accepted in zip(rows.tolist(), ids, texts, fine, strict=True):
            here = slice(*np.searchsorted(linked.found.row, [row, row + 1]))
            spans = marked_tokens(target, row, linked.start[here], linked.stop[here])
            yield {
                "id": key,
                "reference": reference(key),
                "source": source.text[row].as_py(),
                "target": text,
                "instead": ", ".join(dict.fromkeys(text[start:end] for start, end in spans)),
                "fine": accepted,
                "source_marked": marked_tokens(
                    source, row, linked.found.start[here], linked.found.stop[here]
                ),
                "target_marked": spans,
                "choice": int(linked.choice[here].max(initial=-1)),
            }

    def _approved_uses(self, rendering: str) -> Occurrences:
        """Everywhere that a rendering stands. As in Paratext, stars on their own are any words between."""
        with suppress(CocoError):
            parts = [
                read_pattern(self.links, part, self.target.edition)
                for part in re.split(r"\s\*+\s", rendering)
            ]
            if not any(part.guessed for part in parts):  # a word like it is not what was approved
                found = list(map(self.target.find, parts))
                return found[0].take(np.all([np.isin(found[0].row, other.row) for other in found], axis=0))
        return self.target.union([])

    def _usual_uses(self, linked: Renderings) -> tuple[Occurrences, str]:
        """Everywhere that the words of the commonest rendering stand together, in any order; and its name."""
        if not len(linked):
            return self.target.union([]), ""
        index, first = self.target.index, linked.members(0)[0]
        words = index.part.tokens[linked.start[first] : linked.stop[first]]
        rarest, *others = sorted((index.places(self.target.forms(form)) for form in words), key=len)
        starts, stops, together = rarest, rarest + 1, np.ones(len(rarest), bool)
        for places in others:
            after = np.searchsorted(places, rarest)
            sides = places[np.clip([after - 1, after], 0, len(places) - 1)]
            distances = np.where(index.rows(sides) == index.rows(rarest), np.abs(sides - rarest), np.inf)
            nearest = sides[distances.argmin(axis=0), np.arange(len(rarest))]
            together &= distances.min(axis=0) < len(words) + _LOOSE
            starts, stops = np.minimum(starts, nearest), np.maximum(stops, nearest + 1)
        uses = spanning(self.links, self.target.edition, starts[together], stops[together])
        # Where its inflections were counted as several renderings, the shortest is likely the plainest.
        common = [
            n
            for n in np.flatnonzero(linked.uses >= linked.uses[0] / 3)[:4]
            if len(linked.lexemes(n)) == len(words)
        ]
        same = [n for n in common if np.isin(linked.start[linked.members(n)], uses.start).mean() > 0.5]
        return uses, min(map(linked.word, same or [0]), key=len)

    def _misspelled(self, found: Occurrences, uses: Occurrences, approved: Sequence[str]) -> np.ndarray:
        """Which uses are doubtful spellings of a name. One that was approved letter for letter is not."""
        home, part = self.source.index, self.target.index.part
        names = np.unique(home.lexemes.of_form[home.part.tokens[found.start[found.stop - found.start == 1]]])
        allowed = part.tokenizer(" ".join(approved))
        doubtful = [
            form
            for name in names
            for form in self.spellings.doubtful(name)
            if part.words[form] not in allowed
        ]
        return np.isin(part.tokens[uses.start], doubtful)

    def _forms(self, uses: Occurrences) -> list[str]:
        """What stands at `uses`, commonest first."""
        lengths, counts = uses.stop - uses.start, Counter[str]()
        for length in np.unique(lengths).tolist():
            counts.update(forms_at(self.target.index, uses.start[lengths == length], length))
        return [form for form, _ in counts.most_common()]


def _rivals(linked: Renderings, missing: list[dict[str, Any]]) -> str:
    """What stands most often in a term's place: its headword or, if it has one form there, that form."""
    written = defaultdict(list)
    for row in (row for row in missing if row["choice"] >= 0):
        written[row["choice"]].append(row["instead"])
    ranked = sorted(written.items(), key=lambda item: -len(item[1]))[:4]
    return ", ".join(f"{linked.word(n) if len(set(own)) > 1 else own[0]} ({len(own)})" for n, own in ranked)


def _hint(words: Relatives, text: str) -> str:
    close = close_spellings(words.index.part, text, 3) if " " not in text else []
    return f" Did you mean: {', '.join(close)}?" if close else ""
