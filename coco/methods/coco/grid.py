"""The skip-gram's training pairs, cut into a grid so that threads never write to the same vector.

Words fall into `size` groups and IDs into small blocks. A cell holds the pairs of one group and one block,
word by word: each word's vector is fetched once, while the block's vectors stay in the cache.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

_BLOCK = 1536  # IDs in a block, whose vectors should stay in the cache
_MANY_BLOCKS, _LARGE_BLOCK = 256, 8192  # past this many, blocks grow instead, up to this size
_BATCH = 8_000_000  # pairs: matrices are joined until they reach this size
_STEP = 2  # the weight of a pair, at most; a heavier entry becomes several pairs
UNIT = 120  # a weight of 1
NEW_WORD = 15  # the bit of a slot that marks a word's first pair in a cell


class Grid(NamedTuple):
    size: int  # cells that can be trained at once
    blocks: int  # a multiple of `size`
    block: np.ndarray  # of each ID
    slot: np.ndarray  # of each ID, within its block


class Cells(NamedTuple):
    """Cell `group * blocks + block` is a range of `words` and a range of pairs."""

    starts: np.ndarray  # 2 × cells: the first word and the first pair of each
    words: np.ndarray  # numbered within their group, in 16 bits if those suffice
    slots: np.ndarray  # of each pair's ID
    weights: np.ndarray  # of each pair, in units of 1 / UNIT


def make_grid(ids: int, rng: np.random.Generator) -> Grid:
    """Deal IDs into blocks at random. Negatives come from a block, so few IDs make a single one."""
    size = 1 if ids < 1024 else 4 if ids <= 4 * _BLOCK else 8
    wanted = max(min(ids / _BLOCK, _MANY_BLOCKS), ids / _LARGE_BLOCK)
    blocks = size * math.ceil(wanted / size)
    slot, block = np.divmod(rng.permutation(ids).astype(np.int32), blocks)
    return Grid(size, blocks, block, slot)


def group_words(grid: Grid, group: int, words: int) -> slice:
    """Which of so many words belong to `group`."""
    return slice(-(-words * group // grid.size), -(-words * (group + 1) // grid.size))


def batches(matrices: Iterable[csr_array]) -> Iterator[tuple[csr_array, list[int]]]:
    """Stack small matrices. Each stack comes with the heights of its parts."""
    waiting: list[csr_array] = []
    pairs = 0
    for matrix in matrices:
        waiting.append(csr_array(matrix, dtype=np.float32))
        pairs += matrix.nnz
        del matrix
        if pairs >= _BATCH:
            yield _stack(waiting)
            pairs = 0
    if waiting:
        yield _stack(waiting)


def _stack(waiting: list[csr_array]) -> tuple[csr_array, list[int]]:
    """Empty `waiting` into one matrix."""
    heights = [part.shape[0] for part in waiting]
    stacked = vstack(waiting, "csr") if len(waiting) > 1 else waiting[0]
    waiting.clear()
    return stacked, heights


def cut(matrix: csr_array, order: np.ndarray, grid: Grid) -> Cells:
    """The cells of `matrix`, whose row `order[i]` becomes word `i`."""
    arrays = (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)
    sizes = np.zeros((2, grid.size * grid.blocks + 1), np.int64)
    kind = np.uint16 if len(order) <= grid.size << 16 else np.uint32
    _deal(*arrays, order, grid, sizes[0, 1:], sizes[1, 1:], _empty(sizes, kind, 0, 0))
    cursors = sizes.cumsum(axis=1)
    cells = _empty(cursors.copy(), kind, *cursors[:, -1])
    _deal(*arrays, order, grid, cursors[0], cursors[1], cells)
    return cells


def _empty(starts: np.ndarray, kind: type, words: int, pairs: int) -> Cells:
    return Cells(starts, np.empty(words, kind), np.empty(pairs, np.uint16), np.empty(pairs, np.uint8))


@njit(cache=True, nogil=True)
def _deal(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    grid: Grid,
    words: np.ndarray,
    pairs: np.ndarray,
    cells: Cells,
) -> None:
    """A counting sort: advance each cell's cursors, `words` and `pairs`, and fill any `cells`."""
    filling = len(cells.slots) > 0
    latest = np.full(len(words), -1)
    group, first = -1, 0
    for word in range(len(order)):
        if word * grid.size // len(order) > group:
            group, first = word * grid.size // len(order), word
        for entry in range(indptr[order[word]], indptr[order[word] + 1]):
            cell = group * grid.blocks + grid.block[indices[entry]]
            copies = int(np.ceil(weights[entry] / _STEP))
            for _ in range(copies):
                new = latest[cell] != word
                if filling:
                    cells.words[words[cell] + new - 1] = word - first
                    cells.slots[pairs[cell]] = grid.slot[indices[entry]] | new << NEW_WORD
                    cells.weights[pairs[cell]] = np.ceil(weights[entry] / copies * UNIT)
                latest[cell] = word
                words[cell] += new
                pairs[cell] += 1
