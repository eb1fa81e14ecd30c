"""A sentence's problem in words, with the words that show it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coco.corpus.edition import Edition
from coco.corpus.verses import reference
from coco.lexicon.lexemes import lexemes_of
from coco.review import names
from coco.review.evidence import Evidence
from coco.review.marks import Span, marked_tokens
from coco.review.support import weakest_runs

_QUOTED = 80  # characters
_DOUBTFUL = 0.25


class Reason(NamedTuple):
    detail: str
    marked: Sequence[Span] = ()
    beside_marked: Sequence[Span] = ()


def reason(evidence: Evidence, problem: str, row: int, beside: str, places: Mapping[int, int]) -> Reason:
    """Why the sentence at `row` has this problem. `places` says which other sentence some rows translate."""
    part, other = evidence.corpus[evidence.edition], evidence.corpus[beside]
    if problem == "missing":
        return Reason("The other editions have this sentence.")
    if problem == "untranslated":
        return Reason(evidence.copies[row])
    if row in evidence.passages:
        return Reason(evidence.passages[row][1])
    if row in places:
        return Reason(f"It reads like {reference(evidence.corpus.ids[places[row]])}.")
    if problem in names.KINDS:
        ours, theirs = _swapped(evidence, problem, row, beside)
    else:
        ours = [] if problem == "omitted" else _weakest(part, evidence.token_odds, row)
        theirs = [] if problem == "added" else _weakest(other, evidence.beside[beside].theirs.odds, row)
    here, there = _quoted(part, row, ours), _quoted(other, row, theirs)
    if problem == "other text":
        detail = "Few of its words translate those of the other editions."
    elif here and there:
        detail = f"It has {here} where {beside} has {there}."
    elif here or there:
        detail = f"The other editions have nothing like {here}." if here else f"Nothing translates {there}."
    else:
        differs = {"added": "is longer than", "omitted": "is shorter than"}.get(problem, "differs from")
        detail = f"It {differs} what the other editions suggest."
    return Reason(detail, ours, theirs)


def _weakest(part: Edition, odds: np.ndarray, row: int) -> list[Span]:
    """The run of a sentence's words that has the least support."""
    return marked_tokens(part, row, *weakest_runs(odds, part.offsets[row : row + 2])[1].T)


def _swapped(evidence: Evidence, kind: str, row: int, beside: str) -> tuple[list[Span], list[Span]]:
    """The name or number that the references lack, and the one that `beside` has in its place."""
    part, other = evidence.corpus[evidence.edition], evidence.corpus[beside]
    here, there = slice(*part.offsets[row : row + 2]), slice(*other.offsets[row : row + 2])
    lacking, of_kind = (
        evidence.beside[beside].theirs.absence[there],
        names.KINDS[kind](evidence.links, beside),
    )
    if of_kind.any():
        lacking = lacking * of_kind[lexemes_of(evidence.links, beside).of_form[other.tokens[there]]]
    theirs = _most_doubtful(other, lacking, row)
    if kind == "number" and row in evidence.figures:
        own, usual = names.figures(part.text[row].as_py()), names.figures(other.text[row].as_py())
        return [evidence.figures[row]], [usual[number] for number in usual if number not in own] or theirs
    return _most_doubtful(part, evidence.swaps[kind].doubt[here], row), theirs


def _most_doubtful(part: Edition, doubt: np.ndarray, row: int) -> list[Span]:
    place = part.offsets[row] + doubt.argmax()
    return marked_tokens(part, row, [place], [place + 1]) if doubt.max() > _DOUBTFUL else []


def _quoted(part: Edition, row: int, spans: Sequence[Span]) -> str:
    quotations = (part.text[row].as_py()[start:end] for start, end in spans)
    cut = (text if len(text) <= _QUOTED else f"{text[:_QUOTED].rsplit(' ', 1)[0]} …" for text in quotations)
    return ", ".join(f"“{text}”" for text in cut)
