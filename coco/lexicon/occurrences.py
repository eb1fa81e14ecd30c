"""The places at which an edition has a word or phrase."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from coco.alignment.links import Links
from coco.lexicon.index import Index, index_of
from coco.lexicon.patterns import Pattern, matching, read_pattern, slots
from coco.plumbing.errors import CocoError

SAMPLE = 3000  # occurrences on which a commoner word is judged
_IN_ALL = 30_000  # comparisons for one question, when it is put to many editions
_FEWEST = 250  # occurrences, however many editions there are

Asked = str | Pattern | Sequence[str]


class Occurrences(NamedTuple):
    """One entry an occurrence: `Edition.tokens[start:stop]`, in the sentence at `row`."""

    edition: str
    row: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    term: np.ndarray  # which word it is, where many are asked about at once; otherwise 0
    typed: np.ndarray  # it has the very form that was asked about; all have, for a phrase or a pattern

    def take(self, chosen: np.ndarray) -> "Occurrences":
        return Occurrences(self.edition, *(column[chosen] for column in self[1:]))


def find(links: Links, asked: Asked, edition: str) -> Occurrences:
    """Every occurrence of a query, in order. A list of queries finds any of them."""
    if isinstance(asked, str):
        return _find_text(links, asked, edition)
    if isinstance(asked, Pattern):
        index, forms = index_of(links, edition), slots(links, asked)
        start = index.matches(forms)
        found = spanning(links, edition, start, start + len(forms))
        if len(forms) > 1 or len(forms[0]) == 1 or "*" in asked.text:
            return found
        return found._replace(typed=index.part.tokens.take(start) == matching(index.part, asked.known[0])[0])
    each = [find(links, query, edition) for query in asked]
    start = np.concatenate([np.empty(0, int), *(found.start for found in each)])
    stop = np.concatenate([np.empty(0, int), *(found.stop for found in each)])
    order = np.lexsort((-stop, start))
    order = order[np.diff(start[order], prepend=-1) > 0]  # of those that start together, the longest
    return spanning(links, edition, start[order], stop[order])


@lru_cache(maxsize=4)
def _find_text(links: Links, text: str, edition: str) -> Occurrences:
    """A word's translations, evidence and forms all start here, and it may occur a million times."""
    return find(links, read_pattern(links, text, edition), edition)


def occurring(links: Links, asked: Asked, edition: str) -> Occurrences:
    """The same as `find`, but a phrase whose words never stand together is refused."""
    found = find(links, asked, edition)
    if not len(found.row):
        text = asked.text if isinstance(asked, Pattern) else asked
        raise CocoError(
            f"{found.edition} has these words, but never as the phrase {text!r}. "
            "Try a part of it, or search for it."
        )
    return found


def spanning(links: Links, edition: str, start: np.ndarray, stop: np.ndarray) -> Occurrences:
    """The occurrences of one term at these places."""
    rows = index_of(links, edition).rows(start)
    return Occurrences(
        links.corpus.edition(edition),
        rows,
        start,
        stop,
        np.zeros(len(start), np.int32),
        np.ones(len(start), bool),
    )


def lexemes_at(index: Index, found: Occurrences) -> set[tuple[int, ...]]:
    """The words and phrases among the occurrences, each as its lexemes in sorted order."""
    found = found.take(spread(len(found.row), SAMPLE))
    lengths, runs = found.stop - found.start, set()
    for length in np.unique(lengths).tolist():
        lexemes = index.lexemes_at(found.start[lengths == length, None] + np.arange(length))
        runs |= set(map(tuple, np.sort(lexemes).tolist()))
    return runs


def sample_size(editions: int) -> int:
    """The most occurrences that are compared with each of so many editions."""
    return min(max(_IN_ALL // max(editions, 1), _FEWEST), SAMPLE)


def sample(rows: np.ndarray, limit: int | None) -> np.ndarray:
    """Positions in `rows`: all, or about `limit` that make up whole sentences, evenly spread."""
    if limit is None or len(rows) <= limit:
        return np.arange(len(rows))
    bounds = np.flatnonzero(np.r_[True, rows[1:] != rows[:-1], True])
    chosen = spread(len(bounds) - 1, max((len(bounds) - 1) * limit // len(rows), 1))
    return ranges(bounds[chosen], bounds[chosen + 1])[1]


def ranges(first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of all the ranges `first:last`, after the range that each comes from."""
    owner = np.repeat(np.arange(len(first)), last - first)
    return owner, np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]


def spread(count: int, limit: int) -> np.ndarray:
    """The numbers below `count` or, if there are more than `limit`, that many at even steps."""
    return np.arange(count) if count <= limit else np.arange(limit) * count // limit
