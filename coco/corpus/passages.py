"""Verse ranges. Verses that an edition translates as one are joined into one sentence in every edition."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from coco.corpus.corpus import Corpus, Note
from coco.corpus.formats.source import counted
from coco.corpus.verses import is_range, is_verse, range_id
from coco.plumbing.errors import CocoError

# Joining coarsens all editions for the sake of a few. With hundreds of editions, few verses would stay apart.
_MOST_PER_RANGE = 32  # editions whose verses are joined, for each edition that has the range


def join_ranges(
    ids: Mapping[str, Sequence[str]], every: Sequence[str]
) -> tuple[dict[str, str | None], list[Note]]:
    """The new ID for each of `every` that changes, given the IDs under which each edition has text.

    A range that is left out gets None.
    """
    ranges = {name: [key for key in own if is_range(key)] for name, own in ids.items()}
    support = Counter(key for name, own in ranges.items() for key in _plausible(own, ids[name]))
    books = Counter(book for own in ids.values() for book in {key[:2] for key in own})
    rare = {key for key in every if is_range(key) and support[key] * _MOST_PER_RANGE < max(1, books[key[:2]])}
    passages = _passages(set(every) - rare)
    changes: dict[str, str | None] = {old: new for old, new in passages.items() if old != new}
    for key in rare:
        first, last = passages.get(key[:8]), passages.get(key[-8:])
        changes[key] = first if first == last else None
    notes = []
    for name, own in ranges.items():
        if used := [key for key in own if changes.get(key, key)]:
            notes.append(Note(name, "verse ranges", counted("Joined in every edition", used)))
        if unused := [key for key in own if not changes.get(key, key)]:
            why = (
                f"Left out, as it has their verses again, or under 1 edition in {_MOST_PER_RANGE} joins them"
            )
            notes.append(Note(name, "verse ranges", counted(why, unused)))
    return changes, notes


def _plausible(ranges: list[str], ids: Sequence[str]) -> list[str]:
    """The ranges of an edition, less slips such as 3-40 for 3-4, which cover verses that it has apart."""
    own = sorted(ids) if ranges else []
    return [key for key in ranges if bisect_left(own, key[-8:]) - bisect_right(own, key) <= 3]


def _passages(ids: Iterable[str]) -> dict[str, str]:
    """For each verse or range, the shortest range that holds it and cuts through no other."""
    groups: list[list[str]] = []
    ends: list[str] = []
    for key in sorted(filter(is_verse, ids)):
        if not groups or key[:8] > ends[-1]:
            groups.append([])
            ends.append("")
        groups[-1].append(key)
        ends[-1] = max(ends[-1], key[-8:])
    return {
        key: range_id(group[0][:8], end) for group, end in zip(groups, ends, strict=True) for key in group
    }


def line_up(corpus: Corpus, draft: Corpus) -> tuple[Corpus, Corpus, np.ndarray]:
    """The two corpora with the same rows, and the new row of each of `corpus`'s sentences.

    The draft loses the sentences that `corpus` lacks, with a note. `corpus` changes only where the draft has
    a range of its verses. Those rows are joined, and each token keeps its place.
    """
    passages = _passages([*corpus.ids, *draft.ids]) if any(map(is_range, [*corpus.ids, *draft.ids])) else {}
    new_ids = [passages.get(key, key) for key in corpus.ids]
    starts = [row for row, key in enumerate(new_ids) if not row or key != new_ids[row - 1]]
    scattered = {key for key, count in Counter(new_ids[row] for row in starts).items() if count > 1}
    new_ids = [old if new in scattered else new for old, new in zip(corpus.ids, new_ids, strict=True)]
    place = {key: row for row, key in enumerate(dict.fromkeys(new_ids))}
    rows = np.array([place[key] for key in new_ids], np.int64)
    if len(place) < len(corpus):
        parts = {name: part.join(rows, len(place)) for name, part in corpus.parts.items()}
        corpus = replace(corpus, ids=list(place), parts=parts)

    targets = np.array([place.get(passages.get(key, key), place.get(key, -1)) for key in draft.ids], np.int64)
    if len(draft) and (targets < 0).all() and is_verse(corpus.ids[0]) and not is_verse(draft.ids[0]):
        raise CocoError(
            f"{draft.editions[0]} has no text under any sentence ID that the space has: its first is "
            f"{draft.ids[0]!r}. Start each line with its verse, as in MRK 1:1 or Mark 1:1."
        )
    notes = list(draft.notes)
    for name, part in draft.parts.items():
        if lost := [draft.ids[row] for row in np.flatnonzero((targets < 0) & (part.lengths > 0))]:
            notes.append(Note(name, "not in the space", counted("Sentences left out", lost)))
    parts = {name: part.join(targets, len(place)) for name, part in draft.parts.items()}
    return corpus, replace(draft, ids=corpus.ids, parts=parts, notes=tuple(notes)), rows
