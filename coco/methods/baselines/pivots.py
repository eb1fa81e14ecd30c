"""N(t) and SAMPLE, after Dufter et al. 2018: concepts anchored in a few pivot editions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack, vstack

from coco.alignment.aligner import link_counts
from coco.alignment.pivots import choose_pivots
from coco.concepts.anymalign import induce_concepts
from coco.corpus.corpus import Corpus
from coco.methods.coco.method import concept_lines
from coco.methods.coco.skipgram import resolve, skipgram
from coco.methods.common import make_space, row_spans, vocabulary_size
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.vectors import unit

_TWICE = 1.5  # expected links that count as having been seen twice
_LINES = 500  # trained for the average word, over all epochs, unless `epochs` is given
_JOIN = 0.6  # share of a concept's members that a word must be linked to


def _pivot_names(corpus: Corpus, pivots: int | Sequence[str]) -> list[str]:
    if isinstance(pivots, int | np.integer):
        require_at_least(1, pivots=pivots)
        chosen = choose_pivots(corpus, pivots)
    else:
        chosen = [corpus.edition(name) for name in (pivots.split(",") if isinstance(pivots, str) else pivots)]
        require_at_least(1, pivots=len(chosen))
    return [name for name in corpus.editions if name in chosen]


def pivot_links(corpus: Corpus, pivots: Sequence[str], min_count: int) -> csr_array:
    """All kept words × the pivots' kept words: expected links. A pivot word is linked to itself."""
    require_at_least(1, min_count=min_count)

    def links(name: str) -> csr_array:
        part, blocks = corpus[name], []
        for pivot in pivots:
            counts = (
                diags_array(part.counts, dtype=np.float32)
                if pivot == name
                else link_counts(part, corpus[pivot])
            )
            blocks.append(
                csr_array(counts)[
                    : vocabulary_size(part, min_count), : vocabulary_size(corpus[pivot], min_count)
                ]
            )
        return hstack(blocks, format="csr")

    return vstack(list(thread_map(links, corpus.editions, "Aligning")), format="csr")


def _distinct_rows(matrix: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The first row with each distinct set of columns, and each row's set's number."""
    matrix.sort_indices()
    keys = np.array([row.tobytes() for row in np.split(matrix.indices, matrix.indptr[1:-1])], object)
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    return first, number


def _space(
    corpus: Corpus,
    links: csr_array,
    members: csr_array,
    seed: int,
    dimensions: int,
    epochs: int | None,
    settings: dict[str, Any],
) -> Space:
    """Train on `members`, words × concepts. A word in no concept goes among its linked pivot words."""
    spans = row_spans(corpus, settings["min_count"])
    outside = np.flatnonzero(np.diff(members.indptr) == 0)
    if not members.nnz:
        raise CocoError("No word belongs to a concept. Add sentences that the editions share.")
    training = resolve(dimensions, epochs or -(-_LINES * (members.shape[0] - len(outside)) // members.nnz))
    vectors = unit(skipgram(members, seed=seed, **training))
    anchors = np.concatenate([vectors[spans[name]] for name in settings["pivots"]])
    vectors[outside] = links[outside] @ anchors
    settings = {**settings, **training, "share_in_concepts": round(1 - len(outside) / len(vectors), 3)}
    return make_space(corpus, {name: vectors[span] for name, span in spans.items()}, settings)


def nt(
    corpus: Corpus,
    *,
    seed: int = 0,
    pivots: int | Sequence[str] = 10,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int = 2,
) -> Space:
    """N(t): a concept is the set of pivot words linked to a word t, with every word that has the same set."""
    require_at_least(1, dimensions=dimensions, epochs=epochs)
    names = _pivot_names(corpus, pivots)
    links = pivot_links(corpus, names, min_count)
    graph = csr_array(links >= _TWICE, dtype=np.float32)
    first, concept = _distinct_rows(graph)
    linked = np.flatnonzero(np.diff(graph.indptr))
    members = csr_array(
        (np.ones(len(linked), np.float32), (linked, concept[linked])), (len(concept), len(first))
    )
    members = members.maximum(_pivot_rows(corpus, names, min_count) @ graph[first].T)
    return _space(corpus, links, members, seed, dimensions, epochs, {"pivots": names, "min_count": min_count})


def _pivot_rows(corpus: Corpus, pivots: Sequence[str], min_count: int) -> csr_array:
    """All kept words × the pivots' kept words: 1 where they are the same word."""
    spans = row_spans(corpus, min_count)
    identity = eye_array(max(span.stop for span in spans.values()), dtype=np.float32, format="csr")
    return csr_array(vstack([identity[spans[name]] for name in pivots]).T)


def sample(
    corpus: Corpus,
    *,
    seed: int = 0,
    pivots: int | Sequence[str] = 10,
    samples: int = 20_000,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int = 2,
) -> Space:
    """SAMPLE: Anymalign's concepts on the pivots alone. A word linked to 60% of the members joins."""
    require_at_least(1, dimensions=dimensions, epochs=epochs)
    names = _pivot_names(corpus, pivots)
    if len(names) < 2:
        raise CocoError("SAMPLE needs at least two pivots to find concepts among.")
    on_pivots = corpus.select(names)
    concepts = induce_concepts(on_pivots, samples=samples, max_ngram=1, seed=seed)
    cores = vstack(
        [concept_lines(corpus, name, concepts)[: vocabulary_size(corpus[name], min_count)] for name in names],
        "csr",
    )
    links = pivot_links(corpus, names, min_count)
    votes = (csr_array(links >= _TWICE, dtype=np.float32) @ cores).tocoo()
    votes.data = np.float32(votes.data >= _JOIN * concepts.sizes[votes.col] - 1e-6)
    members = votes.tocsr().maximum(_pivot_rows(corpus, names, min_count) @ cores)
    members.eliminate_zeros()
    settings = {"pivots": names, "samples": samples, "min_count": min_count}
    return _space(corpus, links, members, seed, dimensions, epochs, settings)
