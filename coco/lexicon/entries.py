"""The words and phrases of an edition that a glossary lists."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coco.alignment.links import Links
from coco.lexicon.index import Index, index_of
from coco.lexicon.occurrences import SAMPLE, Occurrences, sample
from coco.lexicon.renderings import Renderings, render

_BATCH = 200_000  # occurrences compared at a time


class Entry(NamedTuple):
    """A lexeme or a phrase."""

    starts: np.ndarray  # of all its occurrences
    length: int


def entries(links: Links, source: str, target: str, min_count: int) -> list[Entry]:
    """What `source` has `min_count` times, commonest first.

    A phrase is listed if it is the usual rendering of a word of `target`, as `tax collector` is of `Zöllner`.
    A lexeme that hardly occurs outside such phrases is not listed alone.
    """
    index, phrases = index_of(links, source), {}
    for _, back in rendered(links, _lexemes(index_of(links, target), 2), target, source):
        for term in np.flatnonzero(back.compared).tolist():
            for number in back.of_term(term)[:1]:
                lexemes = back.lexemes(number)
                if len(lexemes) > 1 and back.uses[number] >= max(2, back.compared[term] / 2):
                    phrases[lexemes] = Entry(back.places(number), len(lexemes))
    inside = np.zeros(len(index.part.tokens), bool)
    for starts, length in phrases.values():
        inside[starts[:, None] + np.arange(length)] = len(starts) >= min_count
    words = [entry for entry in _lexemes(index, min_count) if (~inside[entry.starts]).mean() > 0.1]
    listed = words + [entry for entry in phrases.values() if len(entry.starts) >= min_count]
    return sorted(listed, key=lambda entry: -len(entry.starts))


def rendered(
    links: Links, listed: list[Entry], source: str, target: str
) -> Iterator[tuple[list[Entry], Renderings]]:
    """The entries in batches, each with its renderings, in which a term is a position in the batch."""
    index, there = index_of(links, source), index_of(links, target).present
    batches = np.cumsum([min(len(entry.starts), SAMPLE) for entry in listed]) // _BATCH
    for number in np.unique(batches):
        batch = [listed[at] for at in np.flatnonzero(batches == number)]
        present = [entry.starts[there[index.rows(entry.starts)]] for entry in batch]
        chosen = [starts[sample(index.rows(starts), SAMPLE)] for starts in present]
        sizes = np.array([len(starts) for starts in chosen])
        start, term = np.concatenate(chosen), np.repeat(np.arange(len(batch)), sizes)
        stop = start + np.array([entry.length for entry in batch])[term]
        typed = index.is_headword[index.part.tokens[start]] | (stop - start > 1)
        found = render(links, Occurrences(source, index.rows(start), start, stop, term, typed), target, None)
        yield batch, replace(found, sampled=sizes / np.maximum([len(starts) for starts in present], 1))


def _lexemes(index: Index, min_count: int) -> list[Entry]:
    return [
        Entry(index.places(index.forms(lexeme)), 1)
        for lexeme in np.flatnonzero(index.counts >= min_count).tolist()
    ]
