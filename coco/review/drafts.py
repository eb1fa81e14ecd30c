"""A draft beside the editions of a space, before anything is fitted or saved."""

from collections import ChainMap
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.corpus.check.report import check_corpus
from coco.corpus.corpus import Corpus
from coco.corpus.passages import line_up
from coco.corpus.verses import is_verse, reference
from coco.plumbing.errors import CocoError
from coco.review.books import Misplaced, misplaced_books
from coco.review.suspects import usual_beside


class DraftCheck(NamedTuple):
    """How a draft fits a space."""

    matched: pd.DataFrame  # a row an edition: edition, sentences, matched, unmatched, replaces
    samples: pd.DataFrame  # its first, middle and last match: edition, reference, text, beside, beside_text
    findings: pd.DataFrame  # the columns of `check_corpus`, a row a finding


def with_draft(links: Links, draft: Corpus) -> Links:
    """The links of a corpus that has the draft's editions too, in place of any with the same names."""
    if taken := [name for name in draft.editions if name in links.pivots]:
        raise CocoError(f"The space already has an edition {taken[0]!r}. Give the new one another name.")
    corpus, draft, _ = line_up(links.corpus, draft)
    notes = tuple(note for note in corpus.notes if note.edition not in draft.parts) + draft.notes
    parts: Any = ChainMap(dict(draft.parts), corpus.parts)  # type: ignore[arg-type]
    derived = links.derived.copy(without=draft.parts)
    if len(corpus) < len(links.corpus):  # verse ranges have joined rows, and links are stored by row
        derived = derived.apart_from("links")
    return Links(replace(corpus, parts=parts, notes=notes), derived)


def compare_draft(links: Links, draft: Corpus, added: Collection[str]) -> DraftCheck:
    """Check a draft against the editions of `links`, of which it would replace those among `added`."""
    corpus, lined_up, _ = line_up(links.corpus, draft)
    others = [name for name in corpus.editions if name not in draft.parts]
    if not others:
        raise CocoError("The draft has every edition of the space, so there is nothing to compare it with.")
    matched, samples, books = [], [], []
    for name, part in lined_up.parts.items():
        beside = usual_beside(corpus.select(others), name)
        given = [draft.ids[row] for row in np.flatnonzero(draft[name].lengths)]
        known = sum(
            corpus.find(sentence[:8] if is_verse(sentence) else sentence) is not None for sentence in given
        )
        matched.append((name, len(given), known, len(given) - known, name in added))
        rows = np.flatnonzero((part.lengths > 0) & (corpus[beside].lengths > 0))
        for row in np.unique(rows[[0, len(rows) // 2, -1]]) if len(rows) else ():
            texts = part.text[row].as_py(), corpus[beside].text[row].as_py()
            samples.append((name, reference(corpus.ids[row]), texts[0], beside, texts[1]))
        books += [(name, book) for book in misplaced_books(draft, name, corpus, beside)]
    panel = {name: corpus[name] for name in [*links.pivots, beside] if name in others}
    table = check_corpus(Corpus(corpus.ids, panel | dict(lined_up.parts), lined_up.notes), draft.editions)
    return DraftCheck(
        pd.DataFrame(matched, columns=["edition", "sentences", "matched", "unmatched", "replaces"]),
        pd.DataFrame(samples, columns=["edition", "reference", "text", "beside", "beside_text"]),
        _with_books(table[table.problem != ""], books),
    )


def _with_books(table: pd.DataFrame, books: list[tuple[str, Misplaced]]) -> pd.DataFrame:
    """The findings, led by misplaced books in place of the passages inside them."""
    rows = []
    for edition, book in books:
        inside = (table.edition == edition) & table["first"].isin(book.ids) & table["last"].isin(book.ids)
        if not book.is_explained_by(shifted=table.sentences[inside & (table.problem == "shifted")].sum()):
            table = table[~(inside & table.problem.isin(["shifted", "mismatched"]))]
            ends = {"sentences": len(book.ids), "first": book.ids[0], "last": book.ids[-1]}
            rows.append({"edition": edition, "problem": book.problem, "detail": book.detail, **ends})
    return pd.concat(
        [pd.DataFrame(rows, columns=table.columns).astype(table.dtypes), table], ignore_index=True
    )
