"""The term check: whether an edition renders each key term in the same way everywhere."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.corpus.verses import reference
from coco.lexicon.index import Index
from coco.lexicon.occurrences import Occurrences, find, spanning
from coco.lexicon.patterns import close_spellings, read_pattern, slots
from coco.lexicon.renderings import Renderings, forms_at, render
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track
from coco.review.decisions import Decisions
from coco.review.marks import Span, marked_tokens
from coco.review.relatives import Relatives
from coco.review.spellings import Spellings
from coco.review.term_lists import Term, split_renderings

_MISSING = ["term", "rendering", "id", "reference", "source", "target", "instead", "fine", "key"]
_LOOSE = 1  # other tokens that may stand among the words of the usual phrase


class TermCheck(NamedTuple):
    """The result of `check_terms`."""

    summary: pd.DataFrame  # a row a term
    missing: pd.DataFrame  # a row a sentence that lacks the term's rendering


def check(links: Links, terms: Sequence[Term], source: str, target: str, decisions: Decisions) -> TermCheck:
    spellings, relatives = Spellings(links, source, target), Relatives(links, target)
    checked = [_check(spellings, relatives, term, decisions) for term in track(terms, "Checking terms")]
    missing = [row for _, rows in checked for row in rows]
    columns = [*_MISSING, "source_marked", "target_marked"]
    return TermCheck(pd.DataFrame([row for row, _ in checked]), pd.DataFrame(missing, columns=columns))


def occurrences(links: Links, term: Term, source: str) -> tuple[Occurrences, np.ndarray, str]:
    """Where the source has a term, the rows in which it is to be checked, and a note for the user."""
    patterns, note = [], ""
    for text in (
        split_renderings(term.text) if term.paratext_id else [term.text]
    ):  # Paratext's gloss may list several
        with suppress(CocoError):
            patterns.append(read_pattern(links, text, source))
    found = find(links, patterns, source)
    if term.verses:
        rows = np.unique([row for row in map(links.corpus.find, term.verses) if row is not None]).astype(int)
        return found.take(np.isin(found.row, rows)), rows, ""
    if not len(found.row):
        note = "Not in the source text." + ("" if patterns else _hint(links, term.text, source))
    elif patterns[0].guessed:
        note = f"Read as a form of “{' '.join(patterns[0].known)}”."
    return found, np.unique(found.row), note


def _hint(links: Links, text: str, edition: str) -> str:
    close = close_spellings(links.corpus[edition], text, 3) if " " not in text else []
    return f" Did you mean: {', '.join(close)}?" if close else ""


def _check(
    spellings: Spellings, relatives: Relatives, term: Term, decisions: Decisions
) -> tuple[dict[str, Any], list[list[Any]]]:
    """A term's row of the summary, and its rows of missing sentences."""
    links, source, target = spellings.links, spellings.source, spellings.target
    corpus, index = links.corpus, relatives.index
    found, listed, note = occurrences(links, term, source)
    rows = listed[index.part.offsets[listed + 1] > index.part.offsets[listed]]
    linked = render(links, found, target, limit=None)
    approved = decisions.approved(term.key, term.renderings)
    if approved:
        each = [_approved_uses(relatives, rendering) for rendering in approved]
        uses, usual = (
            Occurrences(target, *map(np.concatenate, zip(*(own[1:] for own in each), strict=True))),
            approved[0],
        )
        for rendering in (
            rendering for rendering, own in zip(approved, each, strict=True) if not len(own.row)
        ):
            note = f"{note} {target} does not have “{rendering}”.{_hint(links, rendering, target)}".strip()
    else:
        uses, usual = _usual_uses(relatives, linked) if len(linked) else (find(links, [], target), "")
    uses = uses.take(np.isin(uses.row, rows))
    if len(found.row) and found.stop[0] - found.start[0] == 1:  # a misspelt name is not its rendering
        name = spellings.home.lexemes.of_form[spellings.home.part.tokens[found.start[0]]]
        allowed = [token for rendering in approved for token in index.part.tokenizer(rendering)]
        doubtful = [form for form in spellings.doubtful(name) if index.part.words[form] not in allowed]
        uses = uses.take(~np.isin(index.part.tokens[uses.start], doubtful))
    absent = np.setdiff1d(rows, uses.row)
    if len(listed) and not len(rows):
        note = "The edition has none of this term's sentences."

    ids, texts = [corpus.ids[row] for row in absent], index.part.text.take(absent).to_pylist()
    fine = decisions.are_fine(ids, texts, term.key)
    missing, others = [], []
    for row, key, text, accepted in zip(absent.tolist(), ids, texts, fine, strict=True):
        here = np.arange(*np.searchsorted(linked.found.row, [row, row + 1]))
        there = here[linked.choice[here] >= 0]
        others += [] if accepted else linked.choice[there[:1]].tolist()
        asked = marked_tokens(corpus[source], row, linked.found.start[here], linked.found.stop[here])
        given: list[Span] = marked_tokens(index.part, row, linked.start[there], linked.stop[there])
        instead = ", ".join(dict.fromkeys(text[start:end] for start, end in given))
        original = corpus[source].text[row].as_py()
        missing.append(
            [term.text, usual, key, reference(key), original, text, instead, accepted, term.key, asked, given]
        )
    rivals = pd.Series(others, dtype=int).value_counts().head(4)
    summary = {
        "term": term.text,
        "rendering": usual,
        "approved": "; ".join(approved),
        "forms": ", ".join(_forms(index, uses)),
        "sentences": len(rows),
        "rendered": len(rows) - len(absent),
        "missing": len(absent) - sum(fine),
        "consistency": 1 - (len(absent) - sum(fine)) / len(rows) if len(rows) else np.nan,
        "others": ", ".join(f"{linked.word(choice)} ({count})" for choice, count in rivals.items()),
        "note": note,
        "key": term.key,
    }
    return summary, missing


def _approved_uses(relatives: Relatives, rendering: str) -> Occurrences:
    """Everywhere that a rendering stands. As in Paratext, stars that stand alone are any words between."""
    links, target, found = relatives.links, relatives.edition, []
    try:
        parts = [read_pattern(links, part, target) for part in re.split(r"\s\*+\s", rendering)]
    except CocoError:
        return find(links, [], target)
    for part in parts:
        forms = slots(links, part)
        for place, token in enumerate(part.typed):
            if token != part.known[place]:  # a guess at another word's form is not what was approved
                return find(links, [], target)
            if not part.exact and "*" not in token:
                forms[place] = relatives.forms(forms[place][0])
        starts = relatives.index.matches(forms)
        found.append(spanning(links, target, starts, starts + len(forms)))
    return found[0].take(np.all([np.isin(found[0].row, other.row) for other in found], axis=0))


def _usual_uses(relatives: Relatives, linked: Renderings) -> tuple[Occurrences, str]:
    """Everywhere that the words of the commonest rendering stand together, in any order; and its name."""
    links, index, first = relatives.links, relatives.index, linked.members(0)[0]
    words = [relatives.forms(form) for form in index.part.tokens[linked.start[first] : linked.stop[first]]]
    rarest, *others = sorted((index.places(forms) for forms in words), key=len)
    rows, starts, stops = index.rows(rarest), rarest, rarest + 1
    together = np.ones(len(rarest), bool)
    for places in others:
        after = np.searchsorted(places, rarest)
        sides = places[np.clip([after - 1, after], 0, len(places) - 1)]
        distances = np.where(index.rows(sides) == rows, np.abs(sides - rarest), np.inf)
        nearest = sides[distances.argmin(axis=0), np.arange(len(rarest))]
        together &= distances.min(axis=0) < len(words) + _LOOSE
        starts, stops = np.minimum(starts, nearest), np.maximum(stops, nearest + 1)
    uses = spanning(links, linked.edition, starts[together], stops[together])
    same = [
        n
        for n in range(min(len(linked), 4))
        if linked.uses[n] >= linked.uses[0] / 3
        and len(linked.lexemes(n)) == len(words)
        and np.isin(linked.start[linked.members(n)], uses.start).mean() > 0.5
    ]
    return uses, min((linked.word(n) for n in same or [0]), key=len)


def _forms(index: Index, uses: Occurrences) -> list[str]:
    """What stands at `uses`, commonest first."""
    lengths, counts = uses.stop - uses.start, {}
    for length in np.unique(lengths).tolist():
        counts |= forms_at(index, uses.start[lengths == length], length)
    return sorted(counts, key=counts.__getitem__, reverse=True)
