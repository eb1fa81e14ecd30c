"""Regions of a map, and the words that name them."""

import numpy as np

from coco.space.vectors import unit

_CLUSTERED = 3000  # points; any further ones join the region of the nearest of these
_MEANING = 0.25  # the weight of a point's vector, beside 1 for its place on a map of unit spread
_REPEATS = 0.88  # a word whose cosine with an earlier word of the name is higher adds nothing to it


def regions(points: np.ndarray, vectors: np.ndarray, counts: list[int]) -> np.ndarray:
    """Points × levels: each point's region, by Ward's method. Level i has at most `counts[i]` of them."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial import KDTree
    from scipy.spatial.distance import squareform

    if len(points) < 2:
        return np.zeros((len(points), len(counts)), int)
    places = points / max(float(points.std(axis=0).mean()), 1e-9)
    both = np.hstack([places[:_CLUSTERED], _MEANING * vectors[:_CLUSTERED]]).astype(np.float32)
    squares = np.einsum("ij,ij->i", both, both)
    distances = np.sqrt(squareform(squares + squares[:, None] - 2 * both @ both.T, checks=False).clip(0))
    tree = ward(distances)
    found = np.column_stack([fcluster(tree, count, "maxclust") for count in counts])
    return np.vstack([found, found[KDTree(places[:_CLUSTERED]).query(places[_CLUSTERED:])[1]]])


def naming_points(
    region: np.ndarray, vectors: np.ndarray, counts: np.ndarray, k: int
) -> dict[int, list[int]]:
    """For each region, up to `k` of its points that are both typical of it and common."""
    names: dict[int, list[int]] = {}
    for number in np.unique(region).tolist():
        members = np.flatnonzero(region == number)
        familiar = np.log1p(counts[members].clip(max=max(counts.sum() / 2000, 5)))
        typical = vectors[members] @ unit(familiar @ vectors[members])
        chosen = names[number] = []
        for point in members[np.argsort(-typical * familiar, kind="stable")].tolist():
            if len(chosen) < k and not (vectors[chosen] @ vectors[point] > _REPEATS).any():
                chosen.append(point)
    return names
