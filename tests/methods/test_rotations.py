"""MUSE and MAT+MPSR on planted rotations, and their gradients against finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.stats import ortho_group

import coco
import planted
from coco.methods.baselines.gan import Discriminator, map_gradients, orthogonalise
from coco.methods.baselines.rotations import (
    PRESETS,
    _identities,
    _mpsr,
    _play,
    _prepare,
    align_mat_mpsr,
    align_muse,
)
from coco.space.vectors import unit

QUICK = replace(PRESETS["small"], hidden=64, rounds=200, restarts=4, steps=100)


def languages(count, seed=0, words=300, dimensions=20):
    """One skewed cloud of words, turned at random for each language, with noise and in its own order."""
    rng = np.random.default_rng(seed)
    cloud = rng.exponential(size=(words, dimensions)) * 0.2 ** np.linspace(0, 1, dimensions)
    meanings = [rng.permutation(words) for _ in range(count)]
    noisy = (cloud[order] + 0.02 * rng.normal(size=cloud.shape) for order in meanings)
    return [rows @ ortho_group.rvs(dimensions, random_state=rng) for rows in noisy], meanings


def recovered(vectors, meanings, source, target):
    nearest = (unit(vectors[source]) @ unit(vectors[target]).T).argmax(axis=1)
    return np.mean(meanings[target][nearest] == meanings[source])


@pytest.mark.parametrize("align", [align_muse, align_mat_mpsr])
def test_recovers_a_planted_rotation(align):
    vectors, meanings = languages(2)
    assert recovered(vectors, meanings, 1, 0) < 0.05
    aligned = align(vectors, QUICK, 0)
    assert recovered(aligned, meanings, 1, 0) > 0.95


def test_the_multilingual_game_alone_undoes_a_moderate_turn():
    (cloud,), _ = languages(1)
    twists = np.random.default_rng(0).normal(scale=0.2, size=(2, 20, 20))
    vectors = [cloud, *(cloud @ expm(twist - twist.T) for twist in twists)]
    vectors, meanings = [_prepare(rows, QUICK) for rows in vectors], [np.arange(len(cloud))] * 3
    assert recovered(vectors, meanings, 1, 2) < 0.1
    preset, rng = replace(QUICK, rate=0.2), np.random.default_rng(0)
    maps = _play(vectors, range(3), range(3), _identities(vectors), preset, rng)
    assert recovered(vectors @ maps, meanings, 1, 2) > 0.8


def test_mpsr_mends_maps_that_are_a_little_off():
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(200, 10)).astype(np.float32)
    maps = np.float32([np.eye(10), *(np.eye(10) + 0.05 * rng.normal(size=(2, 10, 10)))])
    assert np.allclose(_mpsr([cloud] * 3, maps, replace(QUICK, steps=400), rng), np.eye(10), atol=0.02)


def slope(loss, array):
    """The gradient of `loss()` with respect to `array`, by central differences."""
    gradient = np.zeros(array.shape)
    for place in np.ndindex(array.shape):
        for step in (1e-6, -1e-6):
            array[place] += step
            gradient[place] += loss() / (2 * step)
            array[place] -= step
    return gradient


def test_discriminator_follows_the_cross_entropy():
    rng = np.random.default_rng(0)
    judge, rows, labels = Discriminator(3, 4, rng), rng.normal(size=(6, 3)), rng.random((6, 1))
    judge.weights = [np.float64(weight) for weight in judge.weights]
    judge.biases = [rng.normal(size=len(bias)) for bias in judge.biases]

    def loss():
        values = rows
        for weight, bias in zip(judge.weights, judge.biases, strict=True):
            logits = values @ weight + bias
            values = np.maximum(logits, 0.2 * logits)
        return np.mean(np.logaddexp(0, logits) - labels * logits)

    assert np.allclose(judge.gradient(rows, labels), slope(loss, rows), atol=1e-6)
    expected = [array - 0.5 * slope(loss, array) for array in judge.weights + judge.biases]
    judge.learn(rows, labels, 0.5)
    for array, wanted in zip(judge.weights + judge.biases, expected, strict=True):
        assert np.allclose(array, wanted, atol=1e-6)


def test_both_maps_get_their_gradient():
    rows, there, back, error = np.random.default_rng(0).normal(size=(4, 3, 3))
    for matrix, gradient in zip((there, back), map_gradients(rows, there, back, error), strict=True):
        assert np.allclose(gradient, slope(lambda: (rows @ there @ back.T * error).sum(), matrix), atol=1e-6)


def test_orthogonalising_converges():
    matrix = np.eye(5) + 0.2 * np.random.default_rng(0).normal(size=(5, 5))
    for _ in range(40):
        orthogonalise(matrix, 0.3)
    assert np.allclose(matrix @ matrix.T, np.eye(5))


def test_the_published_preset_runs_on_a_small_vocabulary():
    space = coco.train(planted.cipher_corpus(2, 50), "muse", preset="published", rounds=1, dimensions=8)
    assert (space.settings["hidden"], space.settings["game_words"]) == (2048, 75_000)


def test_an_unknown_preset_is_refused():
    with pytest.raises(coco.CocoError, match="small, published"):
        coco.train(planted.cipher_corpus(2, 10), "muse", preset="large")
