"""Classifiers that are fitted on the source alone: on a space, after translation, and naive Bayes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize

from coco.classify.features import learn_features
from coco.classify.scorers import BagScorer, SpaceScorer, text_vectors
from coco.classify.task import Fit, Task
from coco.classify.tuning import Judge, log_loss, probabilities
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
    judge, (weights, bias) = _tuned(
        task, lambda texts: text_vectors(space, texts, task.source), logistic, "penalty", _PENALTIES
    )
    editions = task.corpus.editions
    kept = space
    if len(editions) < len(space.editions):
        kept = replace(
            space, corpus=task.corpus, by_edition={name: space.by_edition[name] for name in editions}
        )
    return Fit(SpaceScorer(kept, weights), bias, judge, {"space": space.method})


def translate(task: Task, features: str = "words") -> Fit:
    """Read each target word as the source word it is most often linked to, then classify as the source."""
    from coco.alignment.aligner import link_counts

    source, editions = task.corpus[task.source], task.translations()
    home, _ = learn_features(source, features, task.examples.texts)
    judge, (weights, bias) = _tuned(task, home, logistic, "penalty", _PENALTIES)
    found = {task.source: home}
    aligned = thread_map(lambda part: link_counts(part, source), editions.values(), "Aligning")
    for (name, part), links in zip(editions.items(), aligned, strict=True):
        linked = np.flatnonzero(np.diff(links.indptr))
        words = part.vocabulary.take(linked).cast(pa.string())
        glosses = source.vocabulary.take(links.argmax(axis=1).ravel()[linked]).cast(pa.string())
        found[name] = replace(home, tokenizer=part.tokenizer, words=words, glosses=glosses)
    return Fit(BagScorer(found, dict.fromkeys(found, weights)), bias, judge, {"features": features})


def bayes(task: Task) -> Fit:
    """Multinomial naive Bayes on word counts. It knows the source edition only."""
    nothing = task.corpus[task.source].take(np.zeros(0))
    home, _ = learn_features(nothing, "counts", task.examples.texts)
    judge, (weights, bias) = _tuned(task, home, naive_bayes, "smoothing", _SMOOTHINGS)
    return Fit(BagScorer({task.source: home}, {task.source: weights}), bias, judge, {})


def _tuned(
    task: Task,
    represent: Callable[[Sequence[str]], Any],
    learn: Callable[[Any, np.ndarray, bool, float], Linear],
    name: str,
    values: Sequence[float],
) -> tuple[Judge, Linear]:
    """Choose among `values` of `learn`'s one setting, then learn from all the examples."""
    judge = Judge(task.examples, task.held, independent=task.examples.form != "one")
    rows, held = represent(task.tuning.texts), represent(task.held.texts)
    for value in track(values, "Tuning"):
        weights, bias = learn(rows, task.tuning.truth, judge.independent, value)
        judge({name: value}, held @ weights + bias)
    rows = rows if task.tuning is task.examples else represent(task.examples.texts)
    return judge, learn(rows, task.examples.truth, judge.independent, judge.best[0][name])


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
