"""Two solvers for the joint objective. Each yields one matrix, updated in place, after every iteration."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import brentq

from coco.methods.joint.objective import REGULARIZERS, Objective
from coco.methods.joint.steps import adagrad_step
from coco.plumbing.errors import CocoError

_STEPS = 20  # in an iteration, unless the sentences need more


def choose_solver(regularizer: str, solver: str | None) -> str:
    """Check the pair. By default, conjugate gradients ("cg") wherever they apply, and otherwise "adagrad"."""
    if regularizer not in REGULARIZERS:
        raise CocoError(f"regularizer is one of {', '.join(REGULARIZERS)}, not {regularizer!r}.")
    solvers = ["cg", "adagrad"] if regularizer == "l2" else ["adagrad"]
    if solver not in [None, *solvers]:
        raise CocoError(f"The solver for {regularizer} is {' or '.join(solvers)}, not {solver!r}.")
    return solver or solvers[0]


def adagrad(
    objective: Objective, seed: int = 0, rate: float = 1.0, documents: int = 100, sentences: int = 50_000
) -> Iterator[np.ndarray]:
    """The paper's solver, from zeros and without end. A step sees `documents` and up to `sentences`.

    An iteration is one pass over the documents and the sentences. Every step writes the whole matrix, so a
    great many documents make the batches larger, not more numerous.
    """
    pairs, loss, rng = objective.pairs, objective.loss, np.random.default_rng(seed)
    vectors, gradient, squares = objective.zeros(), objective.zeros(), objective.zeros()
    parallel = -(-len(pairs) // sentences)
    batches = loss.batches(documents, max(_STEPS, parallel), rng)
    parallel = max(parallel, min(len(batches), len(pairs) // documents))
    edges, home = np.linspace(0, len(pairs), parallel + 1).astype(int), pairs.spans[0]
    while True:
        for step in rng.permutation(max(len(batches), parallel)):
            objective.coregularize(vectors, gradient, edges[step % parallel], edges[step % parallel + 1], rng)
            batches[step % len(batches)](vectors[home], gradient[home])
            for rows, decay in (home, objective.mu_source), (slice(home.stop, None), objective.mu_target):
                flat = [array[rows].ravel() for array in (vectors, gradient, squares)]
                adagrad_step(flat[0], flat[1], flat[2], float(rate), float(decay))
        yield vectors


def conjugate_gradients(
    objective: Objective, start: np.ndarray | None = None, tolerance: float = 1e-3
) -> Iterator[np.ndarray]:
    """For ℓ2 only: preconditioned Polak–Ribière steps, until the gradient is `tolerance` of that at zero.

    All but the loss is quadratic. So one pass over the parallel text gives both the exact step length
    and the next gradient.
    """
    loss, source, rng = objective.loss, objective.source, np.random.default_rng(0)

    def quadratic(rows: np.ndarray) -> np.ndarray:
        product = objective.decay * rows
        objective.coregularize(rows, product, 0, len(objective.pairs), rng)
        return product

    def steepest(vectors: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        loss(source(vectors), source(gradient))
        scaled = gradient * preconditioner
        return gradient, scaled, float(np.vdot(gradient, scaled))

    stiffness = objective.mu * objective.pairs.stiffness + objective.decay[:, 0]
    stiffness[objective.pairs.spans[0]] += loss.stiffness
    preconditioner = np.divide(1, stiffness, np.zeros_like(stiffness), where=stiffness > 0).astype(
        np.float32
    )[:, None]
    enough = tolerance**2 * steepest(objective.zeros(), objective.zeros())[2]
    vectors = objective.zeros() if start is None else start.copy()
    penalty = quadratic(vectors)
    gradient, scaled, size = steepest(vectors, penalty.copy())
    direction = -scaled
    while size > enough:
        bend = quadratic(direction)
        step = _line_minimum(
            float(np.vdot(penalty, direction)),
            float(np.vdot(bend, direction)),
            loss.slope(source(vectors), source(direction)),
        )
        if not step:  # rounding has caught up with us
            break
        vectors += step * direction
        penalty += step * bend
        previous, before = gradient, size
        gradient, scaled, size = steepest(vectors, penalty.copy())
        direction *= max(0, size - float(np.vdot(previous, scaled))) / before
        direction -= scaled
        yield vectors
    yield vectors


def _line_minimum(start: float, growth: float, slope: Callable[[float], float]) -> float:
    """The t at which `start` + t × `growth` + `slope`(t), which rises with t, is zero."""

    def total(t: float) -> float:
        return start + t * growth + slope(t)

    beyond = next((t for t in 4.0 ** np.arange(12) if total(t) > 0), None)
    return brentq(total, 0, beyond, rtol=1e-4) if beyond and total(0) < 0 else 0.0
