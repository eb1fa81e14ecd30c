"""What is wrong with a corpus, as a table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import csr_array

from coco.corpus.check.copies import find_copies, identical_sentences, without_copies
from coco.corpus.check.shifts import find_shifts
from coco.corpus.corpus import Corpus
from coco.corpus.formats.source import listing
from coco.corpus.verses import BOOKS, is_verse, reference

_COLUMNS = {
    "edition": str,
    "problem": str,
    "sentences": "Int64",
    "tokens": "Int64",
    "words": "Int64",
    "coverage": float,
    "first": str,
    "last": str,
    "offset": "Int64",
    "detail": str,
}
_DUPLICATE = 0.9  # share of an edition's sentences
_STRAY_VERSES = 10  # in one book; fewer are a matter of which verses a translation divides or omits
# UTF-8 that was once read as Windows-1252, or bytes that were replaced.
_GARBLED = r"[ÃÐÑ][\x{80}-\x{9f}¡-ª¬-º¼-¾]|â€|\x{fffd}"

Row = dict[str, Any]


def check_corpus(corpus: Corpus) -> pd.DataFrame:
    """One row for each edition's size, in which `problem` is "", and then one for each finding.

    `first` and `last` are sentence IDs. With an `offset` of 1, the edition's sentence n is the others' n + 1.
    """
    rows = [*_sizes(corpus), *(note._asdict() for note in corpus.notes)]
    for finder in (_empty, _duplicates, _unmatched, _garbled, _untranslated, _shifted):
        rows += finder(corpus)
    blank = {column: "" for column, kind in _COLUMNS.items() if kind is str}
    return pd.DataFrame([blank | row for row in rows], columns=list(_COLUMNS)).astype(_COLUMNS)


def _finding(corpus: Corpus, edition: str, problem: str, rows: np.ndarray, detail: str) -> Row:
    first, last = corpus.ids[rows[0]], corpus.ids[rows[-1]]
    return {
        "edition": edition,
        "problem": problem,
        "sentences": len(rows),
        "first": first,
        "last": last,
        "detail": detail,
    }


def _sizes(corpus: Corpus) -> Iterator[Row]:
    for name, part in corpus.parts.items():
        sentences = np.count_nonzero(part.lengths)
        counts = {"sentences": sentences, "tokens": len(part.tokens), "words": len(part.vocabulary)}
        yield {"edition": name, **counts, "coverage": sentences / max(1, len(corpus))}


def _empty(corpus: Corpus) -> Iterator[Row]:
    for name, part in corpus.parts.items():
        if not len(part.tokens):
            yield {"edition": name, "problem": "empty", "detail": "It has no text."}


def _duplicates(corpus: Corpus) -> Iterator[Row]:
    group, edition, _ = identical_sentences(corpus)
    names, sizes = corpus.editions, [np.count_nonzero(part.lengths) for part in corpus.parts.values()]
    members = csr_array((np.ones(len(group)), (edition, group)), (len(names), len(group)))
    shared = (members @ members.T).tocoo()
    twins: dict[int, int] = {}
    for one, other, count in sorted(zip(shared.row, shared.col, shared.data, strict=True)):
        later = (sizes[one], other) < (sizes[other], one)  # the smaller repeats the larger, else the earlier
        if later and count >= _DUPLICATE * sizes[one] and twins.setdefault(one, other) == other:
            detail = f"{count / sizes[one]:.0%} of its sentences are the same in {names[other]}."
            yield {"edition": names[one], "problem": "duplicate", "sentences": int(count), "detail": detail}


def _unmatched(corpus: Corpus) -> Iterator[Row]:
    """Editions that share few IDs with the rest, and books that they number unlike the rest."""
    present = {name: part.lengths > 0 for name, part in corpus.parts.items() if len(part.tokens)}
    if len(present) < 2:
        return
    support = sum(present.values(), np.zeros(len(corpus), int))
    verses = all(map(is_verse, corpus.ids))
    books = np.array([int(verse[:2]) - 1 for verse in corpus.ids] if verses else [0] * len(corpus))
    have_book = np.sum([np.bincount(books[has], minlength=len(BOOKS)) > 0 for has in present.values()], 0)
    for name, has in present.items():
        if not (support[has] > 1).any():
            detail = "No other edition has text under any of its IDs, so nothing links it to them."
            yield _finding(corpus, name, "unmatched IDs", np.flatnonzero(has), detail)
        elif verses:
            stray = has & (support - 1 < (have_book[books] - 1) / 4)
            counts = np.bincount(books[stray], minlength=len(BOOKS))
            if odd := [BOOKS[book] for book in np.flatnonzero(counts >= _STRAY_VERSES)]:
                rows = np.flatnonzero(stray & (counts[books] >= _STRAY_VERSES))
                detail = f"The other editions lack these verse numbers in {listing(odd, len(odd))}."
                yield _finding(corpus, name, "unmatched IDs", rows, detail)


def _garbled(corpus: Corpus) -> Iterator[Row]:
    for name, part in corpus.parts.items():
        rows = np.flatnonzero(pc.match_substring_regex(part.text, _GARBLED).to_numpy(zero_copy_only=False))
        if len(rows):
            detail = (
                f"A wrong encoding spoilt letters in {listing([reference(corpus.ids[r]) for r in rows], 3)}."
            )
            yield _finding(corpus, name, "garbled", rows, detail)


def _untranslated(corpus: Corpus) -> Iterator[Row]:
    for name, originals in find_copies(corpus).items():
        rows = np.flatnonzero(originals >= 0)
        share = len(rows) / np.count_nonzero(corpus[name].lengths)
        original = corpus.editions[np.bincount(originals[rows]).argmax()]
        amount = f"{share:.0%}" if share >= 0.01 else "Under 1%"
        detail = f"{amount} of its sentences are copied from {original}. Training leaves them out."
        yield _finding(corpus, name, "untranslated", rows, detail)


def _shifted(corpus: Corpus) -> Iterator[Row]:
    for name, first, last, offset in find_shifts(without_copies(corpus)):
        passage = f"{reference(corpus.ids[first])} to {reference(corpus.ids[last])}"
        rows = np.arange(first, last + 1)
        if offset is None:
            yield _finding(corpus, name, "mismatched", rows, f"{passage} fits nothing near it in the others.")
        else:
            detail = (
                f"{passage} stands {abs(offset)} {'earlier' if offset > 0 else 'later'} than in the others."
            )
            yield _finding(corpus, name, "shifted", rows, detail) | {"offset": offset}
