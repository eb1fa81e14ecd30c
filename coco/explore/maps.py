"""Layouts of words and of languages in two or three dimensions."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.vectors import top, unit

MAX_WORDS = 50_000
_FEWEST_FOR_UMAP = 20
_STRAY = 0.25  # a cosine below this says nothing about meaning
_SENTENCES = 400  # on which editions are compared


def pca(vectors: np.ndarray, dimensions: int = 2) -> np.ndarray:
    """The rows' coordinates along their main axes."""
    centred = vectors - vectors.sum(axis=0) / max(len(vectors), 1)
    tall = len(centred) > centred.shape[1]  # then the square matrix is the smaller, and has the same axes
    axes = np.linalg.svd(centred.T @ centred if tall else centred, False, hermitian=tall).Vh[:dimensions].T
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return np.pad(centred @ axes, [(0, 0), (0, dimensions - axes.shape[1])])


def _umap(vectors: np.ndarray, dimensions: int, neighbours: int, min_dist: float, seed: int) -> np.ndarray:
    # An exact search takes less time than compiling umap's approximate one would.
    indices, distances = [], []
    for start in track(range(0, len(vectors), 1000), "Finding neighbours"):
        cosines = vectors[start : start + 1000] @ vectors.T
        cosines[range(len(cosines)), range(start, start + len(cosines))] = 2  # each word is its own nearest
        indices.append(top(cosines, neighbours))
        distances.append(np.maximum(1 - np.take_along_axis(cosines, indices[-1], 1), 0))
    with _stage("Loading UMAP, which compiles itself the first time"):
        from umap import UMAP
    with _stage("Laying out the words"), warnings.catch_warnings(action="ignore"):
        model = UMAP(
            n_neighbors=neighbours,
            n_components=dimensions,
            min_dist=min_dist,
            n_epochs=200,
            init=10 * unit(pca(vectors, dimensions).T).T * np.sqrt(len(vectors)) / 3,
            precomputed_knn=(np.concatenate(indices), np.concatenate(distances)),
            random_state=seed,
            compatibility_layout=False,
        )
        return model.fit_transform(vectors)


@contextmanager
def _stage(label: str) -> Iterator[None]:
    """Report a piece of work that has no steps to count."""
    for _ in track(iter([None]), label):
        yield


def word_map(
    space: Space,
    editions: Editions = None,
    size: int = 5000,
    method: str = "umap",
    dimensions: int = 2,
    neighbours: int = 30,
    min_dist: float = 0.5,
    seed: int = 0,
) -> pd.DataFrame:
    """A layout of `size` words: the commonest of each edition. `method` is "umap" or "pca".

    Columns: word, edition, count, row (in the edition's table), x, y and, in three dimensions, z.
    A handful of words gets PCA either way.
    """
    if method not in ("umap", "pca") or dimensions not in (2, 3):
        raise CocoError('A map is drawn by "umap" or "pca", in 2 or 3 dimensions.')
    if not 1 <= size <= MAX_WORDS or not 0 <= min_dist <= 1:
        raise CocoError(f"A map holds from 1 to {MAX_WORDS:,} words, and min_dist is from 0 to 1.")
    require_at_least(2, neighbours=neighbours)
    chosen = space.editions if editions is None else space.others("", editions)
    frames, parts = [], []
    for edition in chosen:
        table = space.word_vectors(edition)
        rows = np.arange(min(len(table), max(size // len(chosen), 1)))
        words = table.vocabulary.take(rows).to_pylist()
        frames.append(
            pd.DataFrame({"word": words, "edition": edition, "count": table.counts[rows], "row": rows})
        )
        parts.append(table.vectors(rows))
    vectors = np.concatenate(parts)
    if method == "umap" and len(vectors) >= _FEWEST_FOR_UMAP:
        points = _umap(vectors, dimensions, min(neighbours, len(vectors) - 1), min_dist, seed)
    else:
        points = pca(vectors, dimensions)
    return pd.concat(frames, ignore_index=True).assign(**dict(zip("xyz", points.T, strict=False)))


def nearest_on_map(space: Space, layout: pd.DataFrame, word: str, source: str, k: int = 24) -> pd.DataFrame:
    """Up to `k` rows of a `word_map` that lie nearest to `word` in the full space, with their score."""
    vector = space.query(word, source).vector
    scores = np.zeros(len(layout), np.float32)
    for edition, places in layout.groupby("edition").indices.items():
        scores[places] = space.word_vectors(edition).vectors(layout.row.to_numpy()[places]) @ vector
    best = top(scores, k)
    return layout.assign(score=scores).iloc[best[scores[best] >= min(0.7 * scores.max(), scores.max())]]


def neighbourhood(
    space: Space, word: str, source: str, editions: Editions = None, size: int = 48
) -> pd.DataFrame:
    """A word and its nearest words in each edition, in the order of their PCA, with room for every label.

    Columns: word, edition, count, score, x, y. The word itself comes first.
    """
    query, source = space.query(word, source), space.edition(source)
    others = [edition for edition in space.others(source, editions) if edition != source]
    near = space.neighbours(word, source, 8, [source])
    if others:
        abroad = space.translate(word, source, others, max(size // len(others), 1))
        near = pd.concat([near, abroad.nlargest(size, "score")])
    near = near[near.score >= min(_STRAY, near.score.max())]
    vectors = [
        query.vector,
        *(space.query(w, e).vector for w, e in zip(near.word, near.edition, strict=True)),
    ]
    count = len(space.corpus[source].rows_with(query.word))
    itself = pd.DataFrame({"word": [query.word], "edition": source, "count": count, "score": 1.0})
    ranks = pca(np.array(vectors)).argsort(axis=0).argsort(axis=0)  # or one outlier would squeeze the rest
    x, y = spread(ranks, 8, 18).T
    return pd.concat([itself, near[itself.columns]], ignore_index=True).assign(x=x, y=y)


def spread(points: np.ndarray, columns: int, rows: int) -> np.ndarray:
    """Move points to the nearest free places of a staggered grid, so that no label covers another."""
    from scipy.optimize import linear_sum_assignment

    rows = max(rows, -(-3 * len(points) // (2 * columns)))
    across, down = np.meshgrid(np.arange(columns, dtype=float), np.arange(rows))
    places = np.column_stack([(across + down % 2 / 2).ravel() / (columns - 0.5), down.ravel() / (rows - 1)])
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return places[linear_sum_assignment(((scaled[:, None] - places) ** 2).sum(axis=2))[1]]


def language_likeness(space: Space, editions: Editions = None) -> pd.DataFrame:
    """Editions × editions: how alike they depart from the common reading of the same sentences, up to 1.

    Editions are alike when they divide meanings alike, whatever their script. Kinship does that, and so does
    being translated from one source.
    """
    chosen = space.editions if editions is None else space.others("", editions)
    if len(chosen) < 3:
        raise CocoError(f"A map of languages needs three editions, and there are {len(chosen)} here.")
    coverage = np.sum([space.corpus[edition].lengths > 0 for edition in chosen], axis=0)
    rows = np.flatnonzero(coverage >= 0.9 * coverage.max())
    rows = rows[:: -(-len(rows) // min(_SENTENCES, 200_000 // len(chosen) + 1))]

    def embed(edition: str) -> np.ndarray:
        return space.embed(space.corpus[edition].text.take(rows).to_pylist(), edition)

    readings = np.empty((len(chosen), len(rows), space.dimensions), np.float32)
    for reading, vectors in zip(readings, thread_map(embed, chosen, "Comparing editions"), strict=True):
        reading[:] = vectors
    common = unit(readings.sum(axis=0))
    for reading in readings:
        has = np.abs(reading).sum(axis=1, keepdims=True) > 0
        reading -= (reading * common).sum(axis=1, keepdims=True) * common
        reading[:] = unit(reading - reading.sum(axis=0) / max(has.sum(), 1)) * has
    departures = readings.reshape(len(chosen), -1)
    products = departures @ departures.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-20))
    cosines = products / np.outer(lengths, lengths)
    chance = -1 / (len(chosen) - 1)  # departures from their own mean oppose one another by this much
    return pd.DataFrame((cosines - chance) / (1 - chance), index=chosen, columns=chosen)


def language_map(space: Space, editions: Editions = None) -> pd.DataFrame:
    """A layout of `language_likeness`. Columns: edition, x, y, group, nearest (five editions), likeness."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.manifold import TSNE

    likeness = language_likeness(space, editions)
    names, scores = likeness.index.to_numpy(), likeness.to_numpy(copy=True)
    distances = np.maximum(1 - scores, 0) * (1 - np.eye(len(names)))
    perplexity = float(np.clip(len(names) / 5, 1.5, 15))
    points = TSNE(metric="precomputed", init=pca(scores) * 1e-4, perplexity=perplexity).fit_transform(
        distances
    )
    tree = linkage(squareform(distances, checks=False), "average")
    np.fill_diagonal(scores, -np.inf)
    nearest = top(scores, min(5, len(names) - 1))
    return pd.DataFrame(
        {
            "edition": names,
            "x": points[:, 0],
            "y": points[:, 1],
            "group": fcluster(tree, min(12, round(len(names) ** 0.5) + 1), "maxclust"),
            "nearest": names[nearest].tolist(),
            "likeness": np.take_along_axis(scores, nearest, 1).tolist(),
        }
    )
