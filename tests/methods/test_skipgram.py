from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from coco import CocoError
from coco.methods.coco import grid as grids
from coco.methods.coco.grid import NEW_WORD, UNIT, cut, group_words, make_grid
from coco.methods.coco.skipgram import skipgram, skipgram_parts
from coco.methods.coco.skipgram_kernel import NOISE, train_cell
from coco.methods.coco.word2vec import id_lines
from coco.space.vectors import unit


def occurrences(words=200, ids=1500, seed=0):
    return csr_array(random_array((words, ids), density=0.01, rng=seed).sign())


@given(st.integers(1, 30), st.sampled_from([1, 5, 1500, 20_000]), st.integers(0, 99))
def test_cells_hold_every_entry_once(words, ids, seed):
    rng = np.random.default_rng(seed)
    matrix = csr_array(7 * random_array((words, ids), density=min(0.6, 9 / ids), rng=rng, dtype=np.float32))
    matrix.data = np.floor(matrix.data) / 2  # some become explicit zeros
    grid, order = make_grid(ids, rng), rng.permutation(words)
    cells = cut(matrix, order, grid)
    columns = np.full((grid.blocks, grid.slot.max() + 1), -1)
    columns[grid.block, grid.slot] = np.arange(ids)
    rebuilt = np.zeros(matrix.shape)
    owners = cells.words[np.cumsum(cells.slots >> NEW_WORD, dtype=int) - 1]
    for pair, word in enumerate(owners):
        group, block = divmod(np.searchsorted(cells.starts[1], pair, side="right") - 1, grid.blocks)
        row = order[group_words(grid, group, words)][word]
        rebuilt[row, columns[block, cells.slots[pair] % (1 << NEW_WORD)]] += cells.weights[pair] / UNIT
    assert np.allclose(rebuilt, matrix.toarray())


@pytest.mark.parametrize("words", [2**16, 2**16 + 1])
def test_a_large_group_keeps_its_words_apart(words):
    cells = cut(
        csr_array(np.ones((words, 1), np.float32)), np.arange(words), make_grid(1, np.random.default_rng(0))
    )
    assert np.array_equal(cells.words, np.arange(words))


def bfloat16(numbers):
    return (numbers.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)


def float32(bits):
    return (bits.astype(np.uint32) << 16).view(np.float32)


@pytest.mark.parametrize(
    ("weights", "batches"),
    [
        ([[1, 0, 0.5, 0], [0, 2, 1, 0]], [[0, 2], [1, 3]]),  # no word is twice in a batch
        (np.eye(4)[[0, 1, 2, 3, 0, 1, 2, 3, 0]], [[0, 2, 4, 6, 8], [1, 3, 5, 7]]),  # 3 is also the negative
    ],
)
def test_kernel_takes_the_gradient_steps_of_a_numpy_twin(weights, batches):
    rng, weights = np.random.default_rng(0), np.float32(weights)
    grid = make_grid(4, rng)
    cells = cut(csr_array(weights), np.arange(len(weights)), grid)
    words, ids = bfloat16(rng.normal(0, 0.3, (len(weights), 112))), np.float32(rng.normal(0, 0.3, (4, 112)))
    expected_words, expected_ids, negative = float32(words), ids.copy(), grid.slot[3]
    for batch in batches:
        old_words, old_ids = expected_words.copy(), expected_ids.copy()
        for word, column in np.argwhere(weights)[batch]:
            rows = [grid.slot[column], negative, negative, negative]
            errors = [1, 0, 0, 0] - 1 / (1 + np.exp(-old_ids[rows] @ old_words[word]))
            errors[1:] *= column != 3
            gradient = 0.1 * weights[word, column] * errors
            expected_words[word] += gradient @ old_ids[rows]
            np.add.at(expected_ids, rows, np.outer(gradient, old_words[word]))
    noise = np.full(NOISE, negative, np.uint16)
    rows = words.reshape(-1, 16), ids.reshape(-1, 16)
    train_cell(cells, 0, *rows, noise, np.float32(0.1), np.uint64(1), (0,) * 7)
    assert np.allclose(float32(words), expected_words, atol=8e-3)
    assert np.allclose(ids, expected_ids, atol=3e-3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (3000, 2), (2, 3000)])
@pytest.mark.parametrize("weight", [0.001, 1, 300])
def test_lopsided_matrices_do_not_diverge(shape, weight):
    entries = np.random.default_rng(0).random(shape) ** 4
    lengths = np.linalg.norm(skipgram(csr_array(weight * entries), epochs=5), axis=1)
    assert ((lengths > 0) & (lengths < 30)).all()


@pytest.mark.parametrize("batch", [1, 10**6])
def test_words_with_the_same_ids_meet(monkeypatch, batch):
    monkeypatch.setattr(grids, "_BATCH", batch)
    matrix, order = occurrences(), np.random.default_rng(0).permutation(200)
    here, there = skipgram_parts([matrix, matrix[order]], epochs=40)
    assert here.shape == (200, 100)
    assert ((unit(there) @ unit(here).T).argmax(axis=1) == order).all()


@pytest.mark.parametrize("trainer", ["numba", "gensim"])
def test_seed_alone_decides_and_empty_rows_are_zero(monkeypatch, trainer):
    matrix, results = occurrences(), []
    matrix.data[: matrix.indptr[1]] = 0
    for threads, seed in [("1", 1), ("3", 1), ("3", 2)]:
        monkeypatch.setenv("COCO_THREADS", threads)
        results.append(skipgram(matrix, seed=seed, epochs=3, trainer=trainer))
    assert np.array_equal(results[0], results[1])
    assert not np.array_equal(results[0], results[2])
    assert results[0].any(axis=1).tolist() == [False] + [True] * 199


def test_gensim_gets_each_line_as_often_as_it_occurs():
    lines = id_lines(csr_array([[2, 0], [1, 3]]))
    assert Counter(map(tuple, lines.tolist())) == {(2, 0): 2, (2, 1): 1, (3, 1): 3}


@pytest.mark.parametrize(
    "settings", [{"trainer": "c"}, {"dimensions": 0}, {"dimensions": 10**6}, {"epochs": 0}, {"rate": -1}]
)
def test_bad_settings(settings):
    with pytest.raises(CocoError, match=next(iter(settings))):
        skipgram(occurrences(), **settings)


@pytest.mark.parametrize("entry", [-1, np.nan, np.inf])
def test_bad_entries(entry):
    with pytest.raises(CocoError, match="entries"):
        skipgram(csr_array([[1.0, entry]]))
