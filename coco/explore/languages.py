"""How alike editions are in the way they divide meanings, and a map on which distance shows it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from coco.explore.places import place_of
from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map
from coco.space.mixtures import Mixtures
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.vectors import unit

_SENTENCES = 400  # on which editions are compared
_READINGS = 200_000  # sentence vectors held at once
_DIMENSIONS = 128


def language_likeness(space: Space, editions: Editions = None) -> pd.DataFrame:
    """Editions × editions: how alike they depart from the common reading of the same sentences, up to 1.

    Editions are alike when they divide meanings alike, whatever their script. Kinship does that, and so does
    being translated from one source.

    >>> explore.language_likeness(space).shape
    (4, 4)
    """
    chosen = space.editions if editions is None else space.others("", editions)
    if len(chosen) < 3:
        raise CocoError(f"A map of languages needs three editions, and there are {len(chosen)} here.")
    coverage = np.sum([space.corpus[edition].lengths > 0 for edition in chosen], axis=0)
    rows = np.flatnonzero(coverage >= 0.9 * coverage.max())
    rows = rows[:: -(-len(rows) // min(_SENTENCES, _READINGS // len(chosen) + 1))]

    readings = np.array(list(thread_map(_reader(space, rows), chosen, "Comparing editions")))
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


def _reader(space: Space, rows: np.ndarray) -> Callable[[str], np.ndarray]:
    """A function for an edition's sentences at `rows`, each the weighted sum of its words' vectors."""
    bases: dict[int, np.ndarray] = {}

    def read(edition: str) -> np.ndarray:
        words = space.word_vectors(edition)
        bags = space.corpus[edition].matrix(rows)[:, : len(words)].sqrt()
        bags.data *= words.weights[bags.indices]
        if not isinstance(words.rows, Mixtures):
            used = np.unique(bags.indices)
            return unit(bags[:, used] @ words.vectors(used))
        basis = words.rows.basis  # shared, and random, so a part of it tells as much as the whole
        if id(basis) not in bases:
            bases[id(basis)] = basis[:, :_DIMENSIONS].astype(np.float32)
        return unit(bags @ words.rows.weights @ bases[id(basis)])

    return read


def language_map(space: Space, editions: Editions = None) -> pd.DataFrame:
    """A layout in which alike editions lie close.

    Columns: edition, family, x, y, nearest (all the others, the most alike first) and likeness (to each).
    """
    likeness = language_likeness(space, editions)
    names, scores = likeness.index.to_numpy(), likeness.to_numpy(float, copy=True)
    np.fill_diagonal(scores, -np.inf)
    nearest, (x, y) = np.argsort(-scores, axis=1, kind="stable")[:, :-1], _layout(scores).T
    return pd.DataFrame(
        {
            "edition": names,
            "family": [place_of(name).family for name in names],
            "x": x,
            "y": y,
            "nearest": names[nearest].tolist(),
            "likeness": np.take_along_axis(scores, nearest, 1).tolist(),
        }
    )


def _layout(likeness: np.ndarray) -> np.ndarray:
    """Sammon's mapping of the pairs' ranks. Most pairs are equally unalike, so raw scores give a ring."""
    size = len(likeness)
    ranks = np.searchsorted(np.sort(-likeness, axis=None), -likeness)
    wanted = ((ranks + size / 4) / size**2) ** 0.6
    weights = (1 - np.eye(size)) / wanted**1.5
    squares = wanted**2 * (1 - np.eye(size))
    values, vectors = np.linalg.eigh(
        squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()
    )
    start = vectors[:, -2:] * np.sqrt(values[-2:].clip(1e-6) / 2)

    def stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(size, 2)
        distances = cdist(points, points) + 1e-9
        pull = weights * (1 - wanted / distances)
        slope = 4 * (pull.sum(axis=1)[:, None] * points - pull @ points)
        return (weights * (distances - wanted) ** 2).sum(), slope.ravel()

    return minimize(stress, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x.reshape(
        size, 2
    )[:, ::-1]
