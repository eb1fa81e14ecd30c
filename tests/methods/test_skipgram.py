from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from coco import CocoError
from coco.methods.coco import grid as grids
from coco.methods.coco.grid import NEW_WORD, UNIT, cut, make_grid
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
    rebuilt, groups = np.zeros(matrix.shape), {}
    owners = cells.words[np.cumsum(cells.slots >> NEW_WORD, dtype=int) - 1]
    for pair, word in enumerate(owners):
        group, block = divmod(np.searchsorted(cells.starts[1], pair, side="right") - 1, grid.blocks)
        assert groups.setdefault(word, group) == group
        rebuilt[order[word], columns[block, cells.slots[pair] % (1 << NEW_WORD)]] += (
            cells.weights[pair] / UNIT
        )
    assert np.allclose(rebuilt, matrix.toarray())


def test_kernel_takes_the_gradient_step_of_a_numpy_twin():
    rng = np.random.default_rng(0)
    grid = make_grid(4, rng)
    weights = np.array([[1, 0, 0.5, 0], [0, 2, 1, 0]], np.float32)
    cells = cut(csr_array(weights), np.arange(2), grid)
    words, ids = (rng.normal(0, 0.3, (rows, 112)).astype(np.float32) for rows in (2, 4))
    expected_words, expected_ids, negative = words.copy(), ids.copy(), grid.slot[3]
    for word, column in zip(*weights.nonzero(), strict=True):
        rows = np.array([grid.slot[column], negative, negative, negative])
        w, v = expected_words[word].copy(), expected_ids[rows]
        gradient = 0.1 * weights[word, column] * ([1, 0, 0, 0] - 1 / (1 + np.exp(-v @ w)))
        expected_words[word] += gradient @ v
        expected_ids[rows] = v + np.outer(gradient, w)
    noise = np.full(NOISE, negative, np.uint16)
    train_cell(cells, 0, words, ids, noise, np.float32(0.1), np.uint64(1), (0,) * 7)
    assert np.allclose(words, expected_words, atol=2e-3)
    assert np.allclose(ids, expected_ids, atol=2e-3)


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
