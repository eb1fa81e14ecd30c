"""Why a search found a sentence: the words in it that answer to the query's."""

from itertools import pairwise

import numpy as np

from coco.alignment.meeting import Excerpt
from coco.space.meaning import meaning_rows, meaning_vectors, nearest_meanings
from coco.space.space import Space

_ALIKE = 0.65  # the least cosine between a word of the query and one of the sentence
_GRAMMAR = 40  # the commonest words of an edition say little about a sentence


def matching_words(
    space: Space, text: str, source: str, sentence: str, editions: list[str]
) -> dict[str, list[tuple[int, int]]]:
    """For `source` and each of `editions`, the spans of tokens in a sentence that answer to `text`.

    In `source` they are the words close in meaning to those of `text`. Elsewhere they are their links.
    """
    source, row = space.edition(source), space.corpus.row(sentence)
    part, vectors = space.corpus[source], meaning_vectors(space, source)
    asked = part.tokenizer(text)
    asked += [word for token in space.unseen(text, source) for word in nearest_meanings(space, token, source)]
    wanted, found = (meaning_rows(space, words, source) for words in (asked, part.sentence(row)))
    first = min(_GRAMMAR, len(vectors) // 20)
    telling = np.flatnonzero(found >= first)
    cosines = vectors.vectors(found[telling]) @ vectors.vectors(wanted[wanted >= first]).T
    positions = {source: telling[cosines.max(axis=1, initial=0) > _ALIKE]}
    if others := [edition for edition in editions if edition != source]:
        rows = [np.array([row])] * len(others)
        here, there = (Excerpt.of(space.corpus, names, rows) for names in ([source] * len(others), others))
        met = space.links.meet(here, there)
        linked = np.unique(met.target[np.isin(here.places[met.source] - here.starts[0], positions[source])])
        for edition, (start, stop) in zip(others, pairwise(there.offsets), strict=True):
            positions[edition] = linked[(linked >= start) & (linked < stop)] - start
    return {edition: [(at, at + 1) for at in places.tolist()] for edition, places in positions.items()}
