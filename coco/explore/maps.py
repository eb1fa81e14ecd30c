"""The word map: a point for each meaning, with its words in every edition."""

import warnings
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from coco.corpus.languages import default_edition
from coco.explore.regions import naming_points, regions
from coco.lexicon.entries import Entry, rendered
from coco.lexicon.index import index_of
from coco.lexicon.occurrences import spread
from coco.lexicon.written import written
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.linear import pca
from coco.space.meaning import meaning_of, meaning_rows, meaning_vectors
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.vectors import top, unit

MAX_WORDS = 50_000
_FEWEST_FOR_UMAP = 20
_OCCURRENCES = 16  # of a word, which decide its translation
_NAME_WORDS = {"region": 3, "district": 2}
_ELSEWHERE = 0.6  # a word is not drawn at a meaning that it sometimes renders, if their cosine is lower


class _Points(NamedTuple):
    """A row a meaning. Each is a lexeme of one edition."""

    lexemes: np.ndarray
    vectors: np.ndarray
    places: np.ndarray
    regions: np.ndarray  # a column for each level of `_NAME_WORDS`


def word_map(
    space: Space,
    editions: Editions = None,
    size: int = 2500,
    method: str = "umap",
    dimensions: int = 2,
    neighbours: int = 15,
    min_dist: float = 0.3,
    seed: int = 0,
) -> pd.DataFrame:
    """A layout of `size` meanings, by "umap" or "pca", with a row for each edition's word for each.

    The meanings are the commonest lexemes of the English edition, or else of the first, whose rows lead.
    Columns: meaning (its number), word, edition, count, x, y, in three dimensions z, then region and
    district (a part of a region). These two are named by their typical words, in the row's own edition.

    >>> layout = explore.word_map(space, ["eng", "deu"], size=500, method="pca")
    >>> water = layout.meaning[layout.word == "water"].iloc[0]
    >>> layout.word[layout.meaning == water].tolist()
    ['water', 'Wasser']
    """
    if method not in ("umap", "pca") or dimensions not in (2, 3):
        raise CocoError('A map is drawn by "umap" or "pca", in 2 or 3 dimensions.')
    if not 1 <= size <= MAX_WORDS or not 0 <= min_dist <= 1:
        raise CocoError(f"A map holds from 1 to {MAX_WORDS:,} words, and min_dist is from 0 to 1.")
    require_at_least(2, neighbours=neighbours)
    chosen = space.editions if editions is None else space.others("", editions)
    source = default_edition(chosen)
    chosen = list(dict.fromkeys([source, *chosen]))
    points = _points(space, source, size, method, dimensions, neighbours, min_dist, seed)
    counts = index_of(space.links, source).counts[points.lexemes]
    levels = list(zip(_NAME_WORDS.items(), points.regions.T, strict=True))
    naming = {level: naming_points(region, points.vectors, counts, k) for (level, k), region in levels}
    places = dict(zip("xyz", points.places.T, strict=False))
    frames = []
    found = thread_map(lambda edition: _words(space, source, size, edition), chosen, "Translating the map")
    for edition, (words, uses) in zip(chosen, found, strict=True):
        frame = pd.DataFrame({"meaning": range(len(words)), "word": words, "edition": edition, "count": uses})
        for (level, _), region in levels:
            names = {n: " · ".join(dict.fromkeys(filter(None, words[at]))) for n, at in naming[level].items()}
            places[level] = np.array([names[number] for number in region.tolist()], object)
        frames.append(frame.assign(**places)[words != ""])
    return pd.concat(frames, ignore_index=True)


def _mapped_lexemes(space: Space, source: str, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest lexemes whose headwords have a vector, and their rows in `meaning_vectors`."""
    rows = meaning_rows(space, index_of(space.links, source).lexemes.headwords, source)
    lexemes = np.flatnonzero(rows >= 0)[:size]
    return lexemes, rows[lexemes]


@lru_cache(maxsize=8)
def _points(
    space: Space,
    source: str,
    size: int,
    method: str,
    dimensions: int,
    neighbours: int,
    min_dist: float,
    seed: int,
) -> _Points:
    lexemes, rows = _mapped_lexemes(space, source, size)
    vectors = meaning_vectors(space, source).vectors(rows)
    with threadpool_limits(1, "blas"):  # so that rounding, which UMAP magnifies, is the same on any cores
        if method == "umap" and len(vectors) >= _FEWEST_FOR_UMAP:
            places = pca(
                _umap(vectors, dimensions, min(neighbours, len(vectors) - 1), min_dist, seed), dimensions
            )
        else:
            places = pca(vectors, dimensions)
        counts = [min(round(len(vectors) ** 0.5 / 1.5), 40), max(len(vectors) // 18, 1)]
        return _Points(lexemes, vectors, places, regions(places, vectors, [counts[0], max(counts)]))


def _umap(vectors: np.ndarray, dimensions: int, neighbours: int, min_dist: float, seed: int) -> np.ndarray:
    # An exact search takes less time than compiling umap's approximate one would.
    indices, distances = [], []
    for start in track(range(0, len(vectors), 1000), "Finding neighbours"):
        cosines = vectors[start : start + 1000] @ vectors.T
        np.fill_diagonal(cosines[:, start:], 2)  # each word is its own nearest
        indices.append(top(cosines, neighbours))
        distances.append(np.maximum(1 - np.take_along_axis(cosines, indices[-1], 1), 0))
    for _ in track([None], "Loading UMAP, which compiles itself"):
        from umap import UMAP
    with warnings.catch_warnings(action="ignore"):
        model = UMAP(
            n_neighbors=neighbours,
            n_components=dimensions,
            min_dist=min_dist,
            n_epochs=300,
            init=10 * unit(pca(vectors, dimensions).T).T * np.sqrt(len(vectors)) / 3,
            precomputed_knn=(np.concatenate(indices), np.concatenate(distances)),
            random_state=seed,
            compatibility_layout=False,
        )
        (places,) = (model.fit_transform(vectors) for _ in track([None], "Laying out the map"))
    return places


@lru_cache(maxsize=64)
def _words(space: Space, source: str, size: int, edition: str) -> tuple[np.ndarray, np.ndarray]:
    """Each meaning's usual word or phrase in an edition ("" if it has none), and its occurrences there."""
    index, there = index_of(space.links, source), index_of(space.links, edition)
    lexemes, _ = _mapped_lexemes(space, source, size)
    if edition == source:
        headwords = [written(index, index.places([index.headword(lexeme)])) for lexeme in lexemes]
        return np.array(headwords, object), index.counts[lexemes]
    places = (index.places(index.forms(lexeme)) for lexeme in lexemes)
    entries = [Entry(starts[spread(len(starts), _OCCURRENCES)], 1) for starts in places]
    words, counts = [], []
    for batch, found in rendered(space.links, entries, source, edition):
        for term in range(len(batch)):
            usual = found.of_term(term)[: not found.lacks_counterpart(term)]
            words.append(found.word(usual[0]) if usual else "")
            counts.append(there.counts[list(found.lexemes(usual[0]))].min() if usual else 0)
    return np.array(words, object), np.array(counts)


def nearest_on_map(space: Space, layout: pd.DataFrame, word: str, source: str, k: int = 12) -> pd.DataFrame:
    """The `k` meanings of a `word_map` that are nearest to any word or phrase, as rows of the layout.

    Two columns are added: score (cosine), and itself, which marks the first row if that is the word's own.
    """
    query, source, first = meaning_of(space, word, source), space.edition(source), layout.edition.iloc[0]
    points = layout[layout.edition == first]
    scores = meaning_vectors(space, first).cosines(query.vector[None])[0]
    scores = scores[_mapped_lexemes(space, first, len(points))[1]]
    spellings = {query.basis}
    if (row := meaning_rows(space, [query.basis], source)[0]) >= 0:
        spellings.add(meaning_vectors(space, source).vocabulary[row].as_py())
    theirs = layout[(layout.edition == source) & (scores[layout.meaning] > _ELSEWHERE)]
    alike = [" ".join(space.corpus[source].tokenizer(text)) in spellings for text in theirs.word]
    own = points.meaning.isin(theirs.meaning[np.array(alike, bool)]).to_numpy()
    best = np.argmax(scores + 2 * own)
    order = top(scores + 2 * (np.arange(len(scores)) == best), k)
    return points.assign(score=scores, itself=own & (np.arange(len(own)) == best)).iloc[order]
