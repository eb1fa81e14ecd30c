"""The joint classifier: Eq. 8 and 9, with its settings tuned on held-out source labels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from coco.classify.examples import Examples
from coco.classify.features import learn_features
from coco.classify.scorers import BagScorer
from coco.classify.task import Fit, Task
from coco.classify.tuning import Tuner
from coco.corpus.edition import Edition
from coco.methods.joint.objective import Logistic, Objective, Pairs, label_matrix
from coco.methods.joint.solvers import adagrad, choose_solver, conjugate_gradients
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.limits import require_memory
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track

_GROUP, _GROUP_BYTES = 24, 2e9  # one objective holds no more targets; further ones get their own
_TUNING_TARGETS, _TUNING_SENTENCES = 2, 50_000
_TOLERANCES = (0.02, 0.01, 0.005)
_ITERATIONS = (40, 60, 80, 100)
_MOST_STEPS = 500  # of conjugate gradients

# Starting points: μ times the number of targets, and Q's ridge penalty μ_target × sentences ÷ μ.
_START = {"l2": (0.3, 0.3), "l1": (0.03, 1.0), "ns": (0.003, 10.0)}
_START_ON_COUNTS = {"l2": (0.015, 6.0), "l1": (0.005, 3.0), "ns": (0.002, 2.0)}
_SOURCE_PENALTY = 0.04  # μ_source times the number of documents
_LEAST_TELLING = 0.02
_FACTORS = {"mu_source": (1 / 8, 8), "mu": (1 / 3, 3), "mu_target": (1 / 3, 3)}


def joint(
    task: Task,
    regularizer: str = "l2",
    features: str = "grams",
    dimensions: int | None = None,
    solver: str | None = None,
    mu: float | None = None,
    mu_source: float | None = None,
    mu_target: float | None = None,
    iterations: int | None = None,
    margin: float = 1.0,
    negatives: int = 10,
    selective: bool = False,
) -> Fit:
    """Any of the three μ and `iterations` that is None is tuned.

    With `selective`, a source feature is penalised less the better it tells the labels apart.
    """
    require_at_least(1, iterations=iterations)
    require_at_least(1e-12, mu=mu)  # without it, the targets learn nothing
    solver, labels = choose_solver(regularizer, solver), len(task.examples.classes)
    if selective and solver != "cg":
        raise CocoError("selective needs the l2 regularizer and the cg solver.")
    editions, dimensions = task.translations(), labels if dimensions is None else dimensions
    groups = _groups(editions, task.corpus[task.source], dimensions)
    v = label_matrix(dimensions, labels, task.seed)
    home, source = learn_features(task.corpus[task.source], features, task.examples.texts)
    trainer = _Trainer(regularizer, solver, v, margin, negatives, iterations, selective, task.seed)

    fullest = sorted(editions.values(), key=lambda part: -np.count_nonzero(part.lengths))
    sample = [learn_features(part, features)[1] for part in fullest[:_TUNING_TARGETS]]
    pairs = Pairs.shuffled([source, *sample], task.seed, _TUNING_SENTENCES)
    strength, ridge = (_START if features in ("grams", "words") else _START_ON_COUNTS)[regularizer]
    start = {
        "mu": strength / len(groups[0]) if mu is None else mu,
        "mu_source": _SOURCE_PENALTY / len(task.examples.texts) if mu_source is None else mu_source,
    }
    sentences = int(np.count_nonzero(fullest[0].lengths))
    start["mu_target"] = ridge * start["mu"] / sentences if mu_target is None else mu_target
    given = {"mu_source": mu_source, "mu": mu, "mu_target": mu_target}
    free = [name for name, value in given.items() if value is None]
    tuner = Tuner(task.examples, task.tuning, independent=False)
    loss = Logistic(home(task.trial.texts), task.trial.truth, v)
    _search(trainer, tuner, pairs, loss, home(task.tuning.texts), start, free, len(groups[0]))

    chosen, loss = tuner.best.settings, Logistic(home(task.examples.texts), task.examples.truth, v)

    def fit(group: np.ndarray) -> list[tuple[str, Any, np.ndarray]]:
        found, bags = zip(
            *thread_map(lambda name: learn_features(editions[name], features), group), strict=True
        )
        objective = trainer.objective(
            Pairs.shuffled([source, *bags], task.seed), loss, chosen, len(groups[0])
        )
        weights = (rows @ v.astype(np.float32) for rows in objective.split(trainer.solve(objective, chosen)))
        return list(zip([task.source, *group], [home, *found], weights, strict=True))

    def refit(examples: Examples, texts: list[str]) -> np.ndarray:
        objective = trainer.objective(
            pairs, Logistic(home(examples.texts), examples.truth, v), chosen, len(groups[0])
        )
        return home(texts) @ objective.split(trainer.solve(objective, chosen))[0] @ v

    fitted = list(chain.from_iterable(map(fit, groups)))
    scorer = BagScorer({name: found for name, found, _ in fitted}, {name: rows for name, _, rows in fitted})
    fixed = {"regularizer": regularizer, "features": features, "dimensions": len(v), "solver": solver}
    noise = {"margin": margin, "negatives": negatives} if regularizer == "ns" else {}
    return Fit(
        scorer, np.zeros(labels), tuner, fixed | noise | ({"selective": True} if selective else {}), refit
    )


def _telling(loss: Logistic) -> np.ndarray:
    """How unevenly each feature is spread over the labels, by entropy; 1 on average over the texts."""
    sizes = loss.truth.sum(axis=0).clip(1)
    rates = loss.documents.sign().T @ loss.truth / sizes + 1 / sizes.mean()
    spread = entr(rates / rates.sum(axis=1, keepdims=True)).sum(axis=1) / np.log(len(sizes))
    telling, mass = 1 - spread + _LEAST_TELLING, loss.documents.power(2).sum(axis=0)
    return telling / np.average(telling, weights=mass + 1e-12)


def _groups(targets: dict[str, Edition], source: Edition, dimensions: int) -> list[np.ndarray]:
    """The targets' names, in as few groups as keep memory flat."""

    def size(part: Edition) -> int:  # two copies of about five grams a token, and the solver's eight matrices
        return 80 * len(part.tokens) + 8 * 4 * dimensions * min(3 * len(part.vocabulary), 300_000)

    sizes = [size(part) for part in targets.values()]
    require_memory(size(source) + max(sizes), "This classifier", "Use fewer sentences, labels or dimensions")
    count = math.ceil(max(len(sizes) / _GROUP, sum(sizes) / _GROUP_BYTES))
    return np.array_split(np.array(list(targets), object), min(count, len(sizes)))


@dataclass(frozen=True)
class _Trainer:
    """The settings that are not tuned."""

    regularizer: str
    solver: str
    v: np.ndarray
    margin: float
    negatives: int
    iterations: int | None
    selective: bool
    seed: int

    def objective(self, pairs: Pairs, loss: Logistic, settings: dict[str, Any], targets: int) -> Objective:
        """The objective in which the targets of `pairs` pull on P as hard as that many `targets` would."""
        share = targets / (len(pairs.bags) - 1)
        mu_source = settings["mu_source"] / (_telling(loss) if self.selective else 1)
        weights = share * settings["mu"], mu_source, share * settings["mu_target"]
        return Objective(pairs, loss, self.regularizer, *weights, self.margin, self.negatives)

    def solve(self, objective: Objective, settings: dict[str, Any]) -> np.ndarray:
        if self.solver == "adagrad":
            steps, count = adagrad(objective, self.seed), settings["iterations"]
        else:
            steps, count = conjugate_gradients(objective, tolerance=settings["tolerance"]), None
        *_, vectors = track(islice(steps, count or self.iterations or _MOST_STEPS), "Fitting", count)
        return vectors

    def stops(self, objective: Objective) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
        """Each point at which training might stop, with a copy of P there."""
        if self.solver == "adagrad":
            counts = [self.iterations] if self.iterations else _ITERATIONS
            for done, vectors in enumerate(islice(adagrad(objective, self.seed), max(counts)), 1):
                if done in counts:
                    yield {"iterations": done}, objective.split(vectors)[0].copy()
            return
        start = None
        for tolerance in _TOLERANCES:
            *_, start = islice(
                conjugate_gradients(objective, start, tolerance), self.iterations or _MOST_STEPS
            )
            yield {"tolerance": tolerance}, objective.split(start)[0].copy()


def _search(
    trainer: _Trainer,
    tuner: Tuner,
    pairs: Pairs,
    loss: Logistic,
    tuning: csr_array,
    start: dict[str, float],
    free: list[str],
    targets: int,
) -> None:
    """Try `start`, then a step down and a step up in each `free` setting in turn, keeping the best."""

    def attempt(settings: dict[str, float]) -> list[tuple[dict[str, Any], np.ndarray]]:
        stops = trainer.stops(trainer.objective(pairs, loss, settings, targets))
        return [(settings | stop, tuning @ vectors @ trainer.v) for stop, vectors in stops][::-1]

    for name in track([None, *(free if tuning.shape[0] else [])], "Tuning"):
        trials = [start]
        if name:
            best = {key: tuner.best.settings[key] for key in start}
            moved = {name} | ({"mu_target"} & set(free) if name == "mu" else set())  # keeps Q's ridge penalty
            trials = [best | {key: best[key] * factor for key in moved} for factor in _FACTORS[name]]
        for results in thread_map(attempt, trials):
            for settings, scores in results:
                tuner.record(settings, scores)
