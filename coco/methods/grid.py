"""The skip-gram's training pairs, cut into a grid so that threads never write to the same vector.

Words fall into `size` groups and IDs into small blocks. A cell holds the pairs of one group and one block,
word by word: the word's vector stays in registers while the block's vectors stay in the cache.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

_BLOCK = 8192  # IDs in a block, at most
_BATCH = 8_000_000  # pairs: matrices are joined until they reach this size
CERTAIN = 255  # the chance of a pair that is trained in every epoch


class Grid(NamedTuple):
    size: int  # cells that can be trained at once
    blocks: int  # a multiple of `size`
    block: np.ndarray  # of each ID
    slot: np.ndarray  # of each ID, within its block


class Cells(NamedTuple):
    """Cell `group * blocks + block` is a range of runs, and a run is one word's range of pairs."""

    starts: np.ndarray  # first run of each cell
    words: np.ndarray  # of each run
    runs: np.ndarray  # first pair of each run
    slots: np.ndarray  # of each pair's ID
    chances: np.ndarray  # of each pair to be trained in an epoch, out of CERTAIN


def make_grid(ids: int, rng: np.random.Generator) -> Grid:
    """Deal IDs into blocks at random. Negatives come from a block, so few IDs make a single one."""
    size = 1 if ids < 1024 else 4 if ids <= 4 * _BLOCK else 8
    blocks = size * -(-ids // (size * _BLOCK))
    slot, block = np.divmod(rng.permutation(ids).astype(np.int32), blocks)
    return Grid(size, blocks, block, slot)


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
    _deal(*arrays, order, grid, sizes[0, 1:], sizes[1, 1:], _empty(sizes[0], 0, 0))
    runs, pairs = sizes.cumsum(axis=1)
    cells = _empty(runs.copy(), runs[-1], pairs[-1])
    _deal(*arrays, order, grid, runs, pairs, cells)
    return cells


def _empty(starts: np.ndarray, runs: int, pairs: int) -> Cells:
    per_run = np.empty(runs, np.int32), np.full(runs + 1, pairs, np.uint32)
    return Cells(starts, *per_run, np.empty(pairs, np.uint16), np.empty(pairs, np.uint8))


@njit(cache=True, nogil=True)
def _deal(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    grid: Grid,
    runs: np.ndarray,
    pairs: np.ndarray,
    cells: Cells,
) -> None:
    """A counting sort: advance each cell's cursors, `runs` and `pairs`, and fill `cells` if it has room.

    A weight of 2.4 becomes three pairs with a chance of 0.8 each.
    """
    filling = len(cells.slots) > 0
    latest = np.full(len(runs), -1)
    for word in range(len(order)):
        group = word * grid.size // len(order)
        for entry in range(indptr[order[word]], indptr[order[word] + 1]):
            cell = group * grid.blocks + grid.block[indices[entry]]
            if latest[cell] != word:
                if filling:
                    cells.words[runs[cell]] = word
                    cells.runs[runs[cell]] = pairs[cell]
                latest[cell] = word
                runs[cell] += 1
            copies = int(np.ceil(weights[entry]))
            if filling:
                for pair in range(pairs[cell], pairs[cell] + copies):
                    cells.slots[pair] = grid.slot[indices[entry]]
                    cells.chances[pair] = np.ceil(weights[entry] / copies * CERTAIN)
            pairs[cell] += copies
