"""Classifiers that are fitted on the source alone: on a space, after translation, and naive Bayes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize

from coco.classify.examples import Examples
from coco.classify.features import Features, learn_features
from coco.classify.scorers import BagScorer, Scorer, SpaceScorer, text_vectors
from coco.classify.task import Fit, Task
from coco.classify.tuning import Tuner, log_loss, probabilities
from coco.plumbing.derived import Derived
from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track

_PENALTIES = (0.04, 0.004, 0.4)
_SMOOTHINGS = (1.0, 0.1, 0.01)

Linear = tuple[np.ndarray, np.ndarray]  # columns × labels weights, and a bias for each label


def on_space(task: Task) -> Fit:
    """The two-stage approach: logistic regression on the text vectors of any space."""
    if (space := task.space) is None:
        raise CocoError('The method "space" needs a trained space in place of the corpus.')
    editions = task.corpus.editions
    needed = replace(  # a saved classifier holds this space, so it gets only what `embed` needs
        space,
        corpus=space.corpus.select(editions),
        by_edition={name: space.by_edition[name] for name in editions},
        targets=None,
        derived=Derived(),
    )
    represent = partial(text_vectors, space, edition=task.source)
    return _fit(task, represent, logistic, partial(SpaceScorer, needed), {"space": space.method})


def translate(task: Task, features: str = "words") -> Fit:
    """Read each target word as the source word it is most often linked to, then classify as the source."""
    from coco.alignment.aligner import link_counts

    source, editions = task.corpus[task.source], task.translations()
    home, _ = learn_features(source, features, task.examples.texts)
    found = {task.source: home}
    aligned = thread_map(lambda part: link_counts(part, source), editions.values(), "Aligning")
    for (name, part), links in zip(editions.items(), aligned, strict=True):
        linked = np.flatnonzero(np.diff(links.indptr))
        words = part.vocabulary.take(linked).cast(pa.string())
        glosses = source.vocabulary.take(links.argmax(axis=1).ravel()[linked]).cast(pa.string())
        found[name] = replace(home, tokenizer=part.tokenizer, words=words, glosses=glosses)
    return _fit(task, home, logistic, partial(_alike, found), {"features": features})


def bayes(task: Task) -> Fit:
    """Multinomial naive Bayes on word counts. It knows the source edition only."""
    nothing = task.corpus[task.source].take(np.zeros(0))
    home, _ = learn_features(nothing, "counts", task.examples.texts)
    return _fit(task, home, naive_bayes, partial(_alike, {task.source: home}), {})


def _alike(features: dict[str, Features], weights: np.ndarray) -> BagScorer:
    return BagScorer(features, dict.fromkeys(features, weights))


def _fit(
    task: Task,
    represent: Callable[[Sequence[str]], Any],
    learn: Callable[[Any, np.ndarray, bool, float], Linear],
    scorer: Callable[[np.ndarray], Scorer],
    settings: dict[str, Any],
) -> Fit:
    """Tune the one setting of `learn`, learn from all the examples, and make a `scorer` of the weights."""
    name, values = ("penalty", _PENALTIES) if learn is logistic else ("smoothing", _SMOOTHINGS)
    tuner = Tuner(task.examples, task.tuning, independent=task.examples.form != "one")
    row_of = {text: row for row, text in enumerate(dict.fromkeys(task.examples.texts + task.tuning.texts))}
    everything = represent(list(row_of))

    def rows(texts: list[str]) -> Any:
        return everything[np.array([row_of[text] for text in texts], int)]

    def scores(value: float, examples: Examples, texts: list[str]) -> np.ndarray:
        weights, bias = learn(rows(examples.texts), examples.truth, tuner.independent, value)
        return rows(texts) @ weights + bias

    for value in track(values, "Tuning"):
        tuner.record({name: value}, scores(value, task.trial, task.tuning.texts))
    best = tuner.best.settings[name]
    weights, bias = learn(rows(task.examples.texts), task.examples.truth, tuner.independent, best)
    return Fit(scorer(weights), bias, tuner, settings, partial(scores, best))


def logistic(rows: Any, truth: np.ndarray, independent: bool, penalty: float) -> Linear:
    """Logistic regression by 100 iterations of L-BFGS. `penalty` is scikit-learn's 1/C."""

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias = flat.reshape(shape)[:-1], flat.reshape(shape)[-1]
        scores = rows @ weights.astype(np.float32) + bias
        errors = (probabilities(scores, independent) - truth).astype(np.float32)
        value = log_loss(scores, truth, independent) * len(truth) + penalty * np.vdot(weights, weights) / 2
        return value, np.vstack([rows.T @ errors + penalty * weights, errors.sum(axis=0)]).ravel()

    shape = rows.shape[1] + 1, truth.shape[1]
    start, options = np.zeros(shape).ravel(), {"maxiter": 100, "ftol": 1e-6}
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x.reshape(shape)
    return best[:-1].astype(np.float32), best[-1]


def naive_bayes(counts: Any, truth: np.ndarray, independent: bool, smoothing: float) -> Linear:
    """Log-probabilities of words and classes or, for independent labels, the log odds against the rest."""

    def logs(members: np.ndarray) -> Linear:
        seen = counts.T @ members + np.float32(smoothing)
        return np.log(seen / seen.sum(axis=0)), np.log(np.maximum(members.sum(axis=0), 0.5))

    weights, bias = logs(truth)
    against = logs(1 - truth) if independent else (np.float32(0), 0)
    return weights - against[0], bias - against[1]
