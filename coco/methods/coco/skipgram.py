"""Skip-gram with negative sampling on lines of two tokens, an ID and a word.

The lines never exist: they are a sparse words × IDs matrix, whose entries say how often a line is trained in
an epoch. Fractions are allowed. Only the direction from word to ID moves the word vectors, so
only that is trained, with negatives drawn from the IDs. `trainer="gensim"` runs word2vec itself instead.

Two things halve the epochs needed. The IDs start at random and not at zero, so that words with the same IDs
agree at once. And the words shrink before each epoch (an L2 penalty), so that they forget that start.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from coco.corpus.corpus import Corpus
from coco.methods.coco.grid import Cells, Grid, batches, cut, group_words, make_grid
from coco.methods.coco.skipgram_kernel import NOISE, shrink, train_cell
from coco.plumbing.arrays import on_cache_line
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.lanes import LINE
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.space import Space
from coco.space.vectors import make_word_vectors

_DEFAULTS = {"numba": (20, 0.125), "gensim": (100, 0.025)}  # epochs and learning rate
_MAX_DIMENSIONS = 2000
_DRAWN = 4096  # vectors at a time
_START = 2  # the length of an ID's vector before training
_PENALTY = 4  # an epoch scales the words by exp(-rate × this)


class _Batch(NamedTuple):
    cells: Cells
    vectors: np.ndarray  # bfloat16
    rows: list[np.ndarray]  # for each matrix in the batch, where its words are in `vectors`


def resolve(
    dimensions: int = 100, epochs: int | None = None, rate: float | None = None, trainer: str = "numba"
) -> dict[str, Any]:
    """The skip-gram's settings, checked, with the trainer's defaults filled in."""
    if trainer not in _DEFAULTS:
        raise CocoError(f"There is no trainer {trainer!r}. The trainers are: {', '.join(_DEFAULTS)}.")
    require_at_least(1, dimensions=dimensions, epochs=epochs)
    require_at_least(1e-6, rate=rate)
    if dimensions > _MAX_DIMENSIONS:
        raise CocoError(f"dimensions must be at most {_MAX_DIMENSIONS}, not {dimensions}.")
    usual_epochs, usual_rate = _DEFAULTS[trainer]
    epochs, rate = int(epochs or usual_epochs), float(rate or usual_rate)
    return {"dimensions": int(dimensions), "epochs": epochs, "rate": rate, "trainer": trainer}


def skipgram(matrix: csr_array, *, seed: int = 0, **settings: Any) -> np.ndarray:
    """One vector for each row of a words × IDs matrix; zeros for an empty row. See `resolve` for settings."""
    (vectors,) = skipgram_parts([matrix], seed=seed, **settings)
    return vectors


def id_space(corpus: Corpus, lines: Iterable[csr_array], *, seed: int = 0, **settings: Any) -> Space:
    """Train on `lines`, a matrix for each edition: its whole vocabulary × IDs that all editions share.

    Words without lines are left out of the space.
    """
    settings = resolve(**settings)
    used: dict[str, np.ndarray] = {}

    def used_rows(matrix: csr_array, edition: str) -> csr_array:
        used[edition] = np.flatnonzero(matrix.sum(axis=1)).astype(np.int32)
        if not len(used[edition]):
            raise CocoError(f"No word of {edition} has anything to learn from. Leave it out, or add text.")
        return matrix[used[edition]]

    trained = skipgram_parts(map(used_rows, lines, corpus.editions), seed=seed, **settings)
    by_edition = thread_map(
        lambda item: make_word_vectors(corpus[item[0]], item[1], used[item[0]]),
        zip(corpus.editions, trained, strict=True),
    )
    by_edition = track(by_edition, "Weighing words", len(corpus.editions))
    space = Space(corpus, dict(zip(corpus.editions, by_edition, strict=True)), settings=settings)
    release_memory()
    return space


def skipgram_parts(matrices: Iterable[csr_array], *, seed: int = 0, **settings: Any) -> Iterator[np.ndarray]:
    """`skipgram` on matrices that share their IDs, which come and go one at a time to save memory."""
    settings = resolve(**settings)
    if settings.pop("trainer") == "numba":
        return _train(matrices, np.random.default_rng(seed), **settings)
    from coco.methods.coco.word2vec import word2vec

    parts = list(matrices)
    vectors = word2vec(csr_array(vstack(parts)), seed=seed, **settings)
    return iter(np.split(vectors, np.cumsum([part.shape[0] for part in parts])[:-1]))


def _train(
    matrices: Iterable[csr_array], rng: np.random.Generator, dimensions: int, epochs: int, rate: float
) -> Iterator[np.ndarray]:
    width = -(-dimensions // LINE) * LINE
    paired: list[tuple[Cells, np.ndarray, list[np.ndarray]]] = []
    for matrix, heights in batches(matrices):
        if not paired:
            grid, frequency = make_grid(max(matrix.shape[1], 1), rng), np.zeros(matrix.shape[1])
        if matrix.shape[1] != len(frequency):
            raise CocoError("The matrices must all have the same IDs as their columns.")
        if not 0 <= matrix.data.min(initial=0) <= matrix.data.max(initial=0) < 2**31:
            raise CocoError("The matrix's entries must be counts: finite, and not below 0.")
        frequency += matrix.sum(axis=0)
        order = rng.permutation(matrix.shape[0])
        rows = np.split(order.argsort().astype(np.int32), np.cumsum(heights)[:-1])
        paired.append((cut(matrix, order, grid), matrix.sum(axis=1)[order] == 0, rows))
        del matrix
    release_memory()  # the words take the most, so they wait until pairing has freed its own
    work = [_Batch(cells, _first_words(empty, dimensions, width, rng), rows) for cells, empty, rows in paired]

    noise = _noise(frequency, grid)
    ids = on_cache_line(grid.blocks, grid.slot.max() + 1, width)
    rng.random(dtype=np.float32, out=ids)
    ids -= 0.5
    ids *= _START * (12 / dimensions) ** 0.5
    ids[..., dimensions:] = 0
    rounds = epochs * grid.size
    for done in track(range(rounds), "Training"):
        stripe = partial(_train_stripe, work, ids, noise, grid, done, rate * (1 - done / rounds))
        list(thread_map(stripe, enumerate(rng.spawn(grid.size))))
    return _release([(batch.vectors[:, :dimensions], batch.rows) for batch in work])


def _first_words(empty: np.ndarray, dimensions: int, width: int, rng: np.random.Generator) -> np.ndarray:
    """Numbers of about 0.25 / `dimensions` with random signs and digits, or zeros for an `empty` word."""
    vectors = on_cache_line(len(empty), width // 2).view(np.uint16)
    for start in range(0, len(vectors), _DRAWN):
        some = vectors[start : start + _DRAWN]
        some[:] = rng.bit_generator.random_raw(some.size // 4).view(np.uint16).reshape(some.shape)
        some &= 0x807F
        some |= int(np.float32(0.25 / dimensions).view(np.uint32)) >> 16 & 0x7F80
    vectors[:, dimensions:] = vectors[empty] = 0
    return vectors


def _release(trained: list[tuple[np.ndarray, list[np.ndarray]]]) -> Iterator[np.ndarray]:
    """Each matrix's vectors in their first order. A batch is freed as soon as it has been handed on."""
    release_memory()
    while trained:
        vectors, parts = trained.pop(0)
        for rows in parts:
            yield np.left_shift(vectors[rows], 16, dtype=np.uint32).view(np.float32)


def _noise(frequency: np.ndarray, grid: Grid) -> np.ndarray:
    """For each block, slots to draw from, each as often as its ID's frequency to the power 0.75."""
    shares = np.zeros((grid.blocks, grid.slot.max() + 1))
    shares[grid.block[: len(frequency)], grid.slot[: len(frequency)]] = frequency**0.75
    steps = (np.arange(NOISE) + 0.5) / NOISE
    return np.array([np.searchsorted(row, steps * row[-1]) for row in shares.cumsum(axis=1)], np.uint16)


def _train_stripe(
    work: list[_Batch],
    ids: np.ndarray,
    noise: np.ndarray,
    grid: Grid,
    round_number: int,
    rate: float,
    task: tuple[int, np.random.Generator],
) -> None:
    """Train one group of words on the blocks that are its alone in this round."""
    group, rng = task
    lines = (0,) * (ids.shape[2] // LINE)
    words = [vectors[group_words(grid, group, len(vectors))].reshape(-1, LINE) for _, vectors, _ in work]
    if round_number % grid.size == 0:
        for some in words:
            shrink(some, np.float32(np.exp(-_PENALTY * rate)))
    for block in range((group + round_number) % grid.size, grid.blocks, grid.size):
        cell, seeds = group * grid.blocks + block, rng.bit_generator.random_raw(len(work))
        for index in seeds.argsort():
            cells, rows = work[index].cells, (words[index], ids[block].reshape(-1, LINE))
            train_cell(cells, cell, *rows, noise[block], np.float32(rate), seeds[index], lines)
