from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from coco import CocoError
from coco.methods.joint.objective import Logistic, Objective, Pairs, Reconstruction, draw_noise, label_matrix
from coco.methods.joint.solvers import adagrad, conjugate_gradients


def problem(regularizer="l2", dimensions=3, sizes=(6, 5, 4), sentences=14, labels=2, aux=False):
    """A small objective, in which every target lacks one sentence and one document has two labels."""
    rng = np.random.default_rng(0)
    bags = [rng.poisson(0.8, (sentences, size)).astype(np.float32) for size in sizes]
    for number, bag in enumerate(bags):
        bag[:, 0] += ~bag.any(axis=1)
        bag[number] *= number == 0
    truth = np.eye(labels)[np.arange(10) % labels]
    truth[0] = 1
    documents = csr_array(rng.poisson(1, (10, sizes[0])).astype(np.float32))
    loss = Logistic(documents, truth, rng.normal(size=(dimensions, labels)))
    loss = Reconstruction(rng.normal(size=(sizes[0], dimensions))) if aux else loss
    return Objective(Pairs(list(map(csr_array, bags))), loss, regularizer, 0.05, 0.02, 0.01, 2.0, 3)


def twin(objective, flat):
    """Eq. 8 to 10, as the paper writes them."""
    table, loss, rng = flat.reshape(-1, objective.loss.dimensions), objective.loss, np.random.default_rng(0)
    p, *qs = (table[span] for span in objective.pairs.spans)
    source, *targets = (bag.toarray() for bag in objective.pairs.bags)
    if isinstance(loss, Logistic):
        value = -(loss.truth * log_softmax(loss.documents @ p @ loss.v, axis=1)).sum(axis=1).mean()
    else:
        value = ((p - loss.pretrained[:, : loss.dimensions]) ** 2).sum() / 2 / len(p)
    for q, target in zip(qs, targets, strict=True):
        s, t = source[target.any(axis=1)] @ p, target[target.any(axis=1)] @ q
        distance = (
            np.abs(s - t).sum(axis=1) if objective.regularizer == "l1" else ((s - t) ** 2).sum(axis=1) / 2
        )
        if objective.regularizer == "ns":
            noise = (np.roll(t, -shift, axis=0) for shift in draw_noise(len(t), objective.negatives, rng))
            distance = sum(
                np.maximum(0, objective.margin + distance - ((s - n) ** 2).sum(axis=1) / 2) for n in noise
            )
        value += objective.mu * distance.mean() + objective.mu_target / 2 * (q**2).sum()
    return value + objective.mu_source / 2 * (p**2).sum()


def solved(objective, steps=None, count=500):
    *_, table = islice(steps or conjugate_gradients(objective, tolerance=1e-6), count)
    return np.concatenate(objective.split(table)).astype(float)


def l1_optimum(objective):
    """The exact optimum for one target, by SLSQP, with a slack variable for each absolute value."""
    size, width = objective.pairs.spans[-1].stop, objective.loss.dimensions
    source, target = (bag.toarray()[objective.pairs.shared[0]] for bag in objective.pairs.bags)
    gaps = np.kron(np.hstack([source, -target]), np.eye(width))
    limits = np.block([[gaps, np.eye(len(gaps))], [-gaps, np.eye(len(gaps))]])
    smooth = replace(objective, mu=0)
    best = minimize(
        lambda x: twin(smooth, x[: size * width]) + objective.mu * x[size * width :].sum() / len(source),
        np.zeros(limits.shape[1]),
        method="SLSQP",
        constraints={"type": "ineq", "fun": lambda x: limits @ x, "jac": lambda _: limits},
        options={"ftol": 1e-12, "maxiter": 500},
    )
    assert best.success
    return best.x[: size * width].reshape(size, width)


def rotated(objective):
    """The same problem with another V that has the same VᵀV."""
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(objective.loss.dimensions,) * 2))[0]
    return replace(objective, loss=replace(objective.loss, v=rotation @ objective.loss.v))


@pytest.mark.parametrize("aux", [False, True])
@pytest.mark.parametrize("regularizer", ["l2", "l1", "ns"])
def test_the_value_is_the_papers_and_the_gradient_is_the_numerical_one(regularizer, aux):
    objective = problem(regularizer, aux=aux)
    table = objective.zeros()
    table[:, :3] = np.random.default_rng(2).normal(size=(len(table), 3))
    flat = table[:, :3].astype(float).ravel()
    value, gradient = objective(table)
    assert value == pytest.approx(twin(objective, flat), rel=1e-5)
    assert np.allclose(gradient[:, :3].ravel(), approx_fprime(flat, lambda x: twin(objective, x)), atol=1e-4)
    assert not gradient[:, 3:].any()


@pytest.mark.parametrize("aux", [False, True])
def test_both_solvers_reach_the_l2_optimum_of_a_general_solver(aux):
    objective = problem(aux=aux)
    best = minimize(lambda x: twin(objective, x), np.zeros(15 * 3), method="BFGS", options={"gtol": 1e-7})
    assert np.allclose(solved(objective).ravel(), best.x, atol=1e-3)
    assert twin(objective, solved(objective, adagrad(objective))) == pytest.approx(best.fun, rel=1e-4)
    in_batches = solved(objective, adagrad(objective, rate=0.2, documents=5, sentences=7))
    assert twin(objective, in_batches) == pytest.approx(best.fun, rel=5e-3)


def test_adagrad_nears_the_l1_optimum():
    objective = problem("l1", sizes=(4, 4), sentences=8)
    found = solved(objective, adagrad(objective, rate=0.2), 3000)
    assert twin(objective, found) == pytest.approx(twin(objective, l1_optimum(objective)), rel=5e-3)


def test_proposition_1_under_l2_the_rank_is_at_most_l_and_only_vtv_matters():
    objective = problem(dimensions=6)
    table, v = solved(objective), objective.loss.v
    for span in objective.pairs.spans:
        assert np.linalg.matrix_rank(table[span], rtol=1e-4) in (1, 2)
    narrow = replace(objective, loss=replace(objective.loss, v=np.linalg.cholesky(v.T @ v).T))
    for other in rotated(objective), narrow:
        assert np.allclose(solved(other) @ other.loss.v, table @ v, atol=1e-3)


def test_proposition_2_under_l1_both_fail():
    objective = problem("l1", dimensions=4, sizes=(4, 4), sentences=8)
    table, other = l1_optimum(objective), rotated(objective)
    assert np.linalg.matrix_rank(table[:4], rtol=5e-3) > 2
    assert np.abs(l1_optimum(other) @ other.loss.v - table @ objective.loss.v).max() > 0.01


def test_v_is_the_identity_or_gaussian():
    assert (label_matrix(3, 3, 0) == np.eye(3)).all()
    assert label_matrix(2000, 4, 0).var() == pytest.approx(0.1, rel=0.1)
    with pytest.raises(CocoError, match="at least the number of labels"):
        label_matrix(2, 3, 0)
