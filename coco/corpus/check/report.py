"""What is wrong with a corpus, as a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from coco.corpus.check.copies import describe_copies, find_copies, identical_sentences, without_copies
from coco.corpus.check.shifts import find_shifts
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.formats.source import listing
from coco.corpus.verses import BOOKS, is_verse, reference
from coco.plumbing.parallel import thread_map

if TYPE_CHECKING:
    import pandas as pd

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
_FOUND_AGAIN = ("shifted", "mismatched", "garbled")  # in a trained corpus, which has notes on them
_DUPLICATE = 0.9  # share of an edition's sentences
_STRAY_VERSES = 10  # in one book; fewer are a matter of which verses a translation divides or omits
# UTF-8 that was once read as Windows-1252, or bytes that were replaced.
_GARBLED = r"[ÃÐÑ][\x{80}-\x{9f}¡-ª¬-º¼-¾]|â€|\x{fffd}"
# Zawgyi is a font that gives Burmese's code points other meanings. It stores the vowel e and the medial r
# before their consonant, and writes a final consonant with Unicode's sign for a stacked one.
_ZAWGYI = r"(?:^|[\s၊။])[\x{1031}\x{103b}][\x{1000}-\x{1021}\x{103b}]"
_ZAWGYI += r"|[\x{1000}-\x{1021}]\x{1039}(?:[\s၊။\x{1031}-\x{1038}]|$)"

Row = dict[str, Any]


def check_corpus(corpus: Corpus, editions: Sequence[str] | None = None) -> "pd.DataFrame":
    """One row for each edition's size, in which `problem` is "", and then one for each finding.

    `first` and `last` are sentence IDs. With an `offset` of 1, the edition's sentence n is the others' n + 1.
    `editions` limits the report to some editions, which are still compared with all the others.

    >>> sizes = coco.check_corpus(corpus).query("problem == ''")
    >>> list(sizes.edition) == corpus.editions
    True
    """
    import pandas as pd

    chosen = corpus if editions is None else corpus.select(editions)
    across = [*_duplicates(corpus), *_unmatched(corpus), *_untranslated(corpus)]
    found = [*_empty(chosen), *(row for row in across if row["edition"] in chosen.parts), *_garbled(chosen)]
    found += _shifted(without_copies(corpus), chosen.editions)
    repeated = {(row["edition"], row["problem"]) for row in found if row["problem"] in _FOUND_AGAIN}
    notes = [note._asdict() for note in chosen.notes if note[:2] not in repeated]
    blank = {column: "" for column, kind in _COLUMNS.items() if kind is str}
    rows = [blank | row for row in (*_sizes(chosen), *notes, *found)]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def checked(
    corpus: Corpus, editions: Sequence[str] | None = None, beside: Sequence[str] | None = None
) -> Corpus:
    """The corpus without copies and empty editions, with a note on those and on whatever else is amiss.

    With `editions`, only those are examined and changed. Shifts, the slow part of the search, are sought
    against the editions `beside`, or all. With none beside, they are not sought.
    """
    names = corpus.editions if editions is None else list(map(corpus.edition, editions))
    cleaned = without_copies(corpus)
    notes = [*corpus.notes, *(note for note in cleaned.notes[len(corpus.notes) :] if note.edition in names)]
    chosen, details = cleaned.select(names), defaultdict(list)
    beside = corpus.editions if beside is None else beside
    shifted = _shifted(cleaned.select([*beside, *names]), names) if beside else ()
    for row in (*_empty(chosen), *_unmatched(cleaned), *_garbled(chosen), *shifted):
        if row["edition"] in names:
            details[row["edition"], row["problem"]].append(row["detail"])
    for (name, problem), found in details.items():
        more = f" There are {len(found):,} such passages in all." if len(found) > 2 else ""
        notes.append(Note(name, problem, " ".join(found[:2]) + more))
    parts = {**corpus.parts, **chosen.parts}
    parts = {name: part for name, part in parts.items() if len(part.tokens)}
    return replace(corpus, parts=parts, notes=tuple({note[:3]: note for note in notes}.values()))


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
            yield {
                "edition": name,
                "problem": "empty",
                "detail": "It has no text, so training leaves it out.",
            }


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
    causes = {_GARBLED: "A wrong encoding spoilt letters", _ZAWGYI: "Burmese is in Zawgyi, not Unicode,"}

    def search(part: Edition) -> list[np.ndarray]:
        text = part.read_text()
        return [pc.indices_nonzero(pc.match_substring_regex(text, pattern)).to_numpy() for pattern in causes]

    for name, found in zip(corpus.parts, thread_map(search, corpus.parts.values()), strict=True):
        for cause, rows in zip(causes.values(), found, strict=True):
            if len(rows):
                places = listing([reference(corpus.ids[row]) for row in rows], 3)
                yield _finding(corpus, name, "garbled", rows, f"{cause} in {places}.")


def _untranslated(corpus: Corpus) -> Iterator[Row]:
    for name, originals in find_copies(corpus).items():
        detail = describe_copies(corpus, name, originals)
        yield _finding(corpus, name, "untranslated", np.flatnonzero(originals >= 0), detail)


def _shifted(corpus: Corpus, editions: Sequence[str]) -> Iterator[Row]:
    for name, first, last, offset in find_shifts(corpus, editions):
        passage = f"{reference(corpus.ids[first])} to {reference(corpus.ids[last])}"
        rows = np.arange(first, last + 1)
        if offset is None:
            yield _finding(corpus, name, "mismatched", rows, f"{passage} fits nothing near it in the others.")
        else:
            detail = (
                f"{passage} stands {abs(offset)} {'earlier' if offset > 0 else 'later'} than in the others."
            )
            yield _finding(corpus, name, "shifted", rows, detail) | {"offset": offset}
