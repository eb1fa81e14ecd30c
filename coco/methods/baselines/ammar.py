"""multiCluster, multiCCA, multiSkip and Invariance, after Ammar et al. 2016.

Each ties every edition to one hub edition, as Ammar et al. tie every language to English.
"""

from collections.abc import Mapping

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import block_array, block_diag, coo_array, csr_array, eye_array
from sklearn.preprocessing import normalize

from coco.alignment.aligner import link_counts, token_links
from coco.corpus.corpus import Corpus
from coco.corpus.edition import gather
from coco.methods.baselines.contexts import positive_pmi, windows
from coco.methods.baselines.mapping import cca_map, leading_vectors
from coco.methods.baselines.window import RATE, centred, monolingual
from coco.methods.coco.skipgram import resolve, skipgram
from coco.methods.coco.word2vec import window_vectors
from coco.methods.common import choose_hub, choose_min_count, make_space, row_spans, vocabulary_size
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.vectors import unit

_PAIRS = 5e6  # a small corpus gets more epochs of multiSkip, to train about this many
_RELIABLE = 100  # occurrences, past which a pair gets no more weight in multiCCA


def dictionaries(corpus: Corpus, hub: str, threshold: float, min_count: int) -> dict[str, coo_array]:
    """For each other edition, its words × the hub's: p(word | hub word) · p(hub word | word).

    Pairs at or below `threshold` are left out.
    """
    require_at_least(0, threshold=threshold)

    def dictionary(name: str) -> coo_array:
        links = link_counts(corpus[name], corpus[hub])
        totals, hub_totals = links.sum(axis=1), links.sum(axis=0)
        pairs = links[
            : vocabulary_size(corpus[name], min_count), : vocabulary_size(corpus[hub], min_count)
        ].tocoo()
        pairs.data = np.float32(pairs.data**2 / (totals[pairs.row] * hub_totals[pairs.col]))
        pairs.data[pairs.data <= threshold] = 0
        pairs.eliminate_zeros()
        if not pairs.nnz:
            raise CocoError(
                f"No word of {name} aligns with one of {hub}. Add text that both have, or leave it out."
            )
        return pairs

    others = [name for name in corpus.editions if name != hub]
    return dict(zip(others, thread_map(dictionary, others, "Aligning"), strict=True))


def _graph(pairs: Mapping[str, coo_array], spans: Mapping[str, slice], hub: str) -> coo_array:
    """All dictionaries as one square matrix over the stacked words, from each word to hub words."""
    size = max(span.stop for span in spans.values())
    rows = np.concatenate([part.row + spans[name].start for name, part in pairs.items()])
    columns = np.concatenate([part.col + spans[hub].start for part in pairs.values()])
    return coo_array((np.concatenate([part.data for part in pairs.values()]), (rows, columns)), (size, size))


def clusters(graph: coo_array, largest: int) -> np.ndarray:
    """Each node's connected component, of at most `largest` nodes. Strong edges are taken first."""
    sets = DisjointSet(range(graph.shape[0]))
    order = np.argsort(-graph.data, kind="stable")
    for a, b in zip(graph.row[order].tolist(), graph.col[order].tolist(), strict=True):
        if sets.subset_size(a) + sets.subset_size(b) <= largest:
            sets.merge(a, b)
    return np.unique([sets[node] for node in range(graph.shape[0])], return_inverse=True)[1]


def multicluster(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int = 3,
    window: int = 5,
    min_count: int | None = None,
    threshold: float = 0.1,
    largest: int | None = None,
) -> Space:
    """multiCluster: words that the dictionaries connect become one token, and share its skip-gram vector.

    A cluster has at most `largest` words, by default two for each edition. With many editions, larger ones
    chain unrelated words together.
    """
    require_at_least(1, dimensions=dimensions, epochs=epochs, window=window, largest=largest)
    min_count = choose_min_count(corpus, min_count)
    hub, spans = choose_hub(corpus, hub), row_spans(corpus, min_count)
    largest = largest or 2 * len(spans)
    cluster = clusters(_graph(dictionaries(corpus, hub, threshold, min_count), spans, hub), largest)
    size = int(cluster.max()) + 1
    texts = []
    for name, part in corpus.parts.items():
        numbers = np.full(len(part.vocabulary), size, np.int32)  # `size` stands for every rare word
        numbers[: vocabulary_size(part, min_count)] = cluster[spans[name]]
        texts.append(numbers[part.tokens])
    offsets = np.cumsum(np.concatenate([[0], *(part.lengths for part in corpus.parts.values())]))
    # Shuffled, or the first edition would have all the large steps and the last the final word.
    tokens, offsets = gather(
        np.concatenate(texts), offsets, np.random.default_rng(seed).permutation(len(offsets) - 1)
    )
    training = {"dimensions": dimensions, "epochs": epochs, "window": window}
    vectors = centred(window_vectors(tokens, offsets, size, rate=RATE, seed=seed, **training))
    settings = {"hub": hub, **training, "min_count": min_count, "threshold": threshold, "largest": largest}
    return make_space(corpus, {name: vectors[cluster[span]] for name, span in spans.items()}, settings)


def multicca(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int = 10,
    window: int = 5,
    min_count: int | None = None,
    threshold: float = 0.1,
) -> Space:
    """multiCCA: monolingual spaces, each carried into the hub's by CCA on its dictionary's pairs.

    A pair's weight is the square root of the rarer word's count. In a small corpus most pairs are of rare
    words, whose vectors are mostly noise.
    """
    min_count = choose_min_count(corpus, min_count)
    hub = choose_hub(corpus, hub)
    training = {"dimensions": dimensions, "epochs": epochs, "window": window, "min_count": min_count}
    vectors = {name: unit(rows) for name, rows in monolingual(corpus, seed, **training).items()}
    for name, pairs in dictionaries(corpus, hub, threshold, min_count).items():
        here, there = vectors[name][pairs.row], vectors[hub][pairs.col]
        centre, hub_centre = here.mean(axis=0), there.mean(axis=0)
        seen = np.minimum(corpus[name].counts[pairs.row], corpus[hub].counts[pairs.col]).clip(max=_RELIABLE)
        scales = seen[:, None] ** np.float32(0.25)  # on both sides, so the weight is their square
        matrix = cca_map((here - centre) * scales, (there - hub_centre) * scales)
        vectors[name] = (vectors[name] - centre) @ matrix + hub_centre
    return make_space(corpus, vectors, {"hub": hub, **training, "threshold": threshold})


def multiskip(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int | None = None,
    window: int = 5,
    min_count: int | None = None,
) -> Space:
    """multiSkip: a token predicts the words around it, and those around the token that it is aligned with.

    gensim has no place for the second kind of context, so the ID skip-gram trains on the expected pairs,
    with context words as its IDs.
    """
    require_at_least(1, dimensions=dimensions, epochs=epochs, window=window)
    min_count = choose_min_count(corpus, min_count)
    hub, spans = choose_hub(corpus, hub), row_spans(corpus, min_count)
    hub_words, hub_contexts = windows(corpus[hub], window, min_count)

    def blocks(name: str) -> dict[tuple[str, str], csr_array]:
        words, contexts = windows(corpus[name], window, min_count)
        found = {(name, name): words @ contexts}
        if name != hub:
            links = csr_array(token_links(corpus[name], corpus[hub]))
            found[name, hub] = words @ links @ hub_contexts
            found[hub, name] = hub_words @ links.T @ contexts
        return found

    pairs = {
        key: block
        for found in thread_map(blocks, corpus.editions, "Aligning")
        for key, block in found.items()
    }
    matrix = block_array([[pairs.get((row, column)) for column in spans] for row in spans], format="csr")
    usual_epochs = int(np.clip(_PAIRS / max(matrix.sum(), 1), 10, 100))
    training = resolve(dimensions, epochs or usual_epochs, rate=RATE)
    vectors = skipgram(matrix, seed=seed, **training)
    for span in spans.values():
        vectors[span] = centred(unit(vectors[span]))
    settings = {"hub": hub, **training, "window": window, "min_count": min_count}
    return make_space(corpus, {name: vectors[span] for name, span in spans.items()}, settings)


def invariance(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    window: int = 5,
    min_count: int | None = None,
    threshold: float = 0.1,
) -> Space:
    """Invariance: one low-rank UVᵀ fitted to X, AX, XAᵀ and AXAᵀ, for PMI matrix X and translations A.

    The best fit to all four is the best fit to their mean, (I + A)X(I + A)ᵀ / 4, which is never formed.
    """
    require_at_least(1, dimensions=dimensions, window=window)
    min_count = choose_min_count(corpus, min_count)
    hub, spans = choose_hub(corpus, hub), row_spans(corpus, min_count)
    graph = csr_array(_graph(dictionaries(corpus, hub, threshold, min_count), spans, hub))
    spread = eye_array(graph.shape[0], dtype=np.float32) + normalize(graph + graph.T, "l1")
    blocks = thread_map(lambda part: positive_pmi(part, window, min_count), corpus.parts.values(), "Counting")
    pmi = block_diag(list(blocks), format="csr")
    vectors = leading_vectors(
        lambda rows: spread @ (pmi @ (spread.T @ rows)), graph.shape[0], dimensions, seed
    )
    settings = {
        "hub": hub,
        "dimensions": dimensions,
        "window": window,
        "min_count": min_count,
        "threshold": threshold,
    }
    return make_space(corpus, {name: vectors[span] for name, span in spans.items()}, settings)
