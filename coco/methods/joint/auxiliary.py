"""Joint w/ Aux: carry pretrained source vectors over to every other edition (Ferreira et al., Eq. 10)."""

from itertools import islice
from typing import Any

import numpy as np

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.methods.common import choose_hub, choose_min_count, vocabulary_size
from coco.methods.joint.additive import additive_space, require_shared
from coco.methods.joint.objective import Objective, Pairs, Reconstruction
from coco.methods.joint.pretrained import edition_vectors, origin_name, pretrained_vectors
from coco.methods.joint.solvers import adagrad, choose_solver, conjugate_gradients
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.vectors import unit

_MU = {"l2": 1e-3, "l1": 1e-9}  # the authors' values
_ITERATIONS = {"cg": 25, "adagrad": 50}
_COLUMNS = 32


def joint_aux(
    corpus: Corpus,
    *,
    seed: int,
    vectors: Any = None,
    hub: str | None = None,
    regularizer: str = "l2",
    solver: str | None = None,
    mu: float | None = None,
    ridge: float = 3.0,
    iterations: int | None = None,
    min_count: int | None = None,
) -> Space:
    """Keep the hub's words near `vectors`, and each sentence's sum near that of its translations.

    `vectors` is whatever `pretrained_vectors` reads. Without it, they are learnt from the hub's own text.
    `ridge` is the penalty on target vectors, in sentences: μ_target = ridge × μ ÷ sentences.
    """
    if regularizer not in _MU:
        raise CocoError(f"regularizer is l2 or l1, not {regularizer!r}.")
    require_at_least(1, iterations=iterations, min_count=min_count)
    require_at_least(0, ridge=ridge)
    require_at_least(1e-12, mu=mu)
    solver, hub = choose_solver(regularizer, solver), choose_hub(corpus, hub)
    weight, steps = mu or _MU[regularizer], iterations or _ITERATIONS[solver]
    require_shared(corpus, hub)
    min_count = choose_min_count(corpus, min_count)
    editions = corpus.select([hub, *corpus.editions]).parts
    pairs = Pairs.shuffled(
        [part.matrix()[:, : vocabulary_size(part, min_count)] for part in editions.values()], seed
    )
    pretrained = _source_vectors(vectors, hub, editions[hub], min_count, seed)
    spread = float(np.sqrt(np.mean(pretrained[pretrained.any(axis=1)] ** 2)))
    decay = ridge * weight / len(pairs) / (spread if regularizer == "l1" else 1)
    matrix = np.empty((pairs.spans[-1].stop, pretrained.shape[1]), np.float32)

    def fit(first: int) -> None:
        # Both distances and the loss are sums over dimensions, so blocks of columns are separate problems.
        block = pretrained[:, first : first + _COLUMNS]
        objective = Objective(pairs, Reconstruction(block), regularizer, weight, 0, decay)
        start = objective.zeros()
        objective.split(start)[0][:] = block
        if solver == "cg":
            path = conjugate_gradients(objective, start, tolerance=0)
        else:
            path = adagrad(objective, seed, rate=spread)
        *_, solved = islice(path, steps)
        matrix[:, first : first + _COLUMNS] = solved[:, : block.shape[1]]

    list(thread_map(fit, range(0, matrix.shape[1], _COLUMNS), "Fitting"))
    origin = "corpus" if vectors is None else origin_name(vectors)
    settings = {"vectors": origin, "hub": hub, "regularizer": regularizer, "solver": solver, "mu": weight}
    settings |= {"ridge": ridge, "iterations": steps, "min_count": min_count, "dimensions": matrix.shape[1]}
    return additive_space(
        corpus, dict(zip(editions, (matrix[span] for span in pairs.spans), strict=True)), settings
    )


def _source_vectors(origin: Any, name: str, edition: Edition, min_count: int, seed: int) -> np.ndarray:
    """P̄. A word without a pretrained vector is pulled towards zero, as in the authors' code."""
    words = edition.words[: vocabulary_size(edition, min_count)]
    if origin is None:
        from coco.methods.coco.method import sentence_lines
        from coco.methods.coco.skipgram import skipgram

        learnt = unit(skipgram(sentence_lines(edition, 1)[: len(words)], seed=seed))
        return learnt - learnt.mean(axis=0) * (len(words) > 1)
    return edition_vectors(pretrained_vectors(origin, words), name, edition, len(words))
