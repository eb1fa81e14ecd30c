"""N(t) and SAMPLE, after Dufter et al. 2018: concepts anchored in a few pivot editions.

Matrices have a row for each word of every edition, stacked in order. "Pivot words" are those of the pivots.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, vstack
from sklearn.preprocessing import normalize

from coco.alignment.links import Links
from coco.alignment.pivots import choose_pivots
from coco.concepts.anymalign import induce_concepts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_of
from coco.methods.coco.method import concept_lines
from coco.methods.coco.skipgram import resolve, skipgram
from coco.methods.common import choose_min_count, make_space, row_spans, vocabulary_size
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.vectors import unit

_LINES = 300  # trained for the average word, over all epochs, unless `epochs` is given
_RATE = 0.3  # N(t)'s: most of its IDs have few lines, and the usual rate leaves them near their random start
_SHUFFLES = 15  # of each concept's line, for gensim, unless `epochs` is given
_JOIN = 0.6  # share of a concept's members that a word must be linked to


class Graph(NamedTuple):
    """The dictionary graph. Each matrix is words × pivot words."""

    links: Links
    counts: csr_array  # how often the two are linked
    edges: csr_array  # where that is twice or more: as a share of the commoner word's occurrences
    same: csr_array  # 1 where they are the same word
    settings: dict[str, Any]


def nt(
    corpus: Corpus,
    *,
    seed: int = 0,
    pivots: int | Sequence[str] = 10,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int | None = None,
    trainer: str = "numba",
) -> Space:
    """N(t): a concept is the set of pivot words linked to a word t, with every word that has the same set.

    A pivot word's line is weighted by its edges to those words. Otherwise two stray links would count for as
    much as a word's usual translation. `trainer="gensim"` has no weights, like the original.
    """
    resolve(dimensions, epochs, trainer=trainer)
    graph = dictionary_graph(corpus, _pivot_names(corpus, pivots), min_count)
    concept = _distinct_rows(graph.edges)
    linked = np.flatnonzero(np.diff(graph.edges.indptr))
    entries = np.ones(len(linked), np.float32), (linked, concept[linked])
    targets = csr_array(entries, (len(concept), concept.max() + 1))
    weights = graph.same @ graph.edges.T @ normalize(targets, "l1", axis=0)
    return _space(graph, targets.maximum(weights), seed, dimensions, epochs, trainer, _RATE)


def sample(
    corpus: Corpus,
    *,
    seed: int = 0,
    pivots: int | Sequence[str] = 10,
    threshold: float = 0.15,
    samples: int = 20_000,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int | None = None,
    trainer: str = "numba",
) -> Space:
    """SAMPLE: Anymalign's concepts on the pivots alone. A word linked to 60% of the members joins.

    Edges below `threshold` do not count, or a common word would join nearly every concept.
    """
    require_at_least(0, threshold=threshold)
    resolve(dimensions, epochs, trainer=trainer)
    names = _pivot_names(corpus, pivots)
    if len(names) < 2:
        raise CocoError("SAMPLE needs at least two pivots to find concepts among.")
    graph = dictionary_graph(corpus, names, min_count)
    graph.settings.update(threshold=threshold, samples=samples)
    concepts = induce_concepts(corpus.select(names), samples=samples, max_ngram=1, seed=seed)
    sizes = {name: vocabulary_size(corpus[name], graph.settings["min_count"]) for name in names}
    cores = vstack([concept_lines(corpus, name, concepts)[: sizes[name]] for name in names], "csr")
    strong = graph.edges.copy()
    strong.data = np.float32(strong.data >= threshold)
    votes = (strong @ cores).tocoo()
    votes.data = np.float32(votes.data >= _JOIN * concepts.sizes[votes.col] - 1e-6)
    members = votes.tocsr().maximum(graph.same @ cores)
    members.eliminate_zeros()
    return _space(graph, members, seed, dimensions, epochs, trainer)


def dictionary_graph(corpus: Corpus, pivots: list[str], min_count: int | None) -> Graph:
    """Two words have an edge if they are linked twice."""
    min_count, links = choose_min_count(corpus, min_count), Links(corpus)
    links.prepare(corpus.editions)
    spans = row_spans(corpus, min_count)
    sizes = {name: span.stop - span.start for name, span in spans.items()}

    def count(name: str) -> csr_array:
        return hstack([_link_counts(links, name, pivot)[: sizes[name], : sizes[pivot]] for pivot in pivots])

    counts = vstack(list(thread_map(count, corpus.editions, "Counting links")), "csr")
    identity = eye_array(counts.shape[0], dtype=np.float32, format="csr")
    same = csr_array(vstack([identity[spans[name]] for name in pivots]).T)
    occurrences = np.concatenate([corpus[name].counts[:size] for name, size in sizes.items()])
    pairs = counts.tocoo(copy=True)
    commoner = np.maximum(occurrences[pairs.row], (occurrences @ same)[pairs.col])
    pairs.data = np.float32((pairs.data >= 2) * np.minimum(pairs.data / commoner, 1))
    pairs.eliminate_zeros()
    settings = {"pivots": pivots, "min_count": min_count}
    return Graph(links, counts, pairs.tocsr(), same, settings)


def _link_counts(links: Links, name: str, pivot: str) -> csr_array:
    """The edition's words × the pivot's. A pivot's own tokens are linked to themselves."""
    here, there = links.corpus[name], links.corpus[pivot]
    if name == pivot:
        words = here.tokens, here.tokens
    else:
        found = links.between(name, pivot)
        words = here.tokens[found.source], there.tokens[found.target]
    return csr_array((np.ones(len(words[0]), np.float32), words), (len(here.counts), len(there.counts)))


def _pivot_names(corpus: Corpus, pivots: int | Sequence[str]) -> list[str]:
    if isinstance(pivots, int | np.integer):
        require_at_least(1, pivots=pivots)
        ranked = choose_pivots(corpus, len(corpus.editions))
        full = corpus.well_covered()
        best = {language_of(name): name for name in reversed(ranked) if name in full}
        chosen = sorted(ranked, key=lambda name: name not in best.values())[:pivots]  # new languages first
    else:
        chosen = [corpus.edition(name) for name in (pivots.split(",") if isinstance(pivots, str) else pivots)]
        require_at_least(1, pivots=len(chosen))
    return [name for name in corpus.editions if name in chosen]


def _distinct_rows(matrix: csr_array) -> np.ndarray:
    """A number for each row, which is the same for rows with the same set of columns."""
    matrix.sort_indices()
    keys = np.array([row.tobytes() for row in np.split(matrix.indices, matrix.indptr[1:-1])], object)
    return np.unique(keys, return_inverse=True)[1]


def _space(
    graph: Graph,
    members: csr_array,
    seed: int,
    dimensions: int,
    epochs: int | None,
    trainer: str,
    rate: float | None = None,
) -> Space:
    """Train on `members`, words × concepts. A word in no concept goes among its linked pivot words."""
    corpus, outside = graph.links.corpus, np.flatnonzero(np.diff(members.indptr) == 0)
    if not members.nnz:
        raise CocoError("No word belongs to a concept. Add sentences that the editions share.")
    if trainer == "gensim":
        training = resolve(dimensions, epochs or _SHUFFLES, 0.1, trainer)
        vectors = _on_shuffled_lines(members, seed, dimensions, training["epochs"], training["rate"])
    else:
        usual_epochs = int(np.ceil(_LINES * (members.shape[0] - len(outside)) / members.sum()))
        training = resolve(dimensions, epochs or usual_epochs, rate)
        vectors = unit(skipgram(members, seed=seed, **training))
    vectors[outside] = graph.counts[outside] @ (graph.same.T @ vectors)
    settings = {**graph.settings, **training, "share_in_concepts": round(1 - len(outside) / len(vectors), 3)}
    spans = row_spans(corpus, settings["min_count"])
    space = make_space(corpus, {name: vectors[span] for name, span in spans.items()}, settings)
    return replace(space, derived=graph.links.derived)


def _on_shuffled_lines(
    members: csr_array, seed: int, dimensions: int, epochs: int, rate: float
) -> np.ndarray:
    """The original's training: a line holds a concept's members, in a new order each time."""
    from coco.methods.baselines.window import centred
    from coco.methods.coco.word2vec import window_vectors

    rng, concepts = np.random.default_rng(seed), members.tocsc()
    sizes, tokens, lengths = np.diff(concepts.indptr), [], []
    for _ in range(epochs):
        places = rng.permutation(len(sizes))
        tokens.append(concepts.indices[np.argsort(np.repeat(places, sizes) + rng.random(concepts.nnz))])
        lengths.append(sizes[np.argsort(places)])
    text = np.concatenate(tokens), np.cumsum(np.concatenate([[0], *lengths]))
    vectors = window_vectors(*text, members.shape[0], dimensions=dimensions, epochs=1, rate=rate, seed=seed)
    inside = vectors.any(axis=1)
    vectors[inside] = unit(centred(vectors[inside]))
    return vectors
