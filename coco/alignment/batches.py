"""Sentence pairs, laid out so that the processor works on many of them at once.

Pairs of like lengths form a group, each in a lane of its own. A group with M source and N target tokens
has M × N cells a lane. Every array is rows × LANES, and holds one group after another.
"""

from typing import NamedTuple

import numba
import numpy as np

LANES = 64
LONGEST = 120  # tokens; a longer pair is cut into proportional pieces, so that the cost stays linear
_CELLS = 20_000_000  # aligned together, which bounds memory at about 0.7 GB


class Batch(NamedTuple):
    groups: np.ndarray  # a row a group: first source row, M, first target row, N, first row of cells
    source: np.ndarray  # places in the source's tokens; -1 pads a short sentence
    target: np.ndarray


def batches(source_offsets: np.ndarray, target_offsets: np.ndarray) -> list[np.ndarray]:
    """The sentences that both editions have, in even samples that are each ready for `lay_out`."""
    pieces = _pieces(source_offsets, target_offsets)
    count = -(-int(pieces[:, 1] @ pieces[:, 3]) // _CELLS)
    return [pieces[number::count] for number in range(count)]


def _pieces(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A row for each pair of texts to align: source start and length, target start and length."""
    m, n = np.diff(source), np.diff(target)
    cuts = np.where((m > 0) & (n > 0), -(-np.maximum(m, n) // LONGEST), 0)
    rows = np.repeat(np.arange(len(m)), cuts)
    piece = np.arange(len(rows)) - np.repeat(_starts(cuts), cuts)
    columns = []
    for offsets, lengths in ((source, m), (target, n)):
        start, end = (lengths[rows] * (piece + step) // cuts[rows] for step in (0, 1))
        columns += [offsets[rows] + start, end - start]
    pieces = np.stack(columns, axis=1)
    return pieces[(pieces[:, 1] > 0) & (pieces[:, 3] > 0)]


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes


def lay_out(pieces: np.ndarray) -> Batch:
    """Sort into bands by source length, and each band by target length, so that groups need few pads."""
    pieces = pieces[np.argsort(pieces[:, 1], kind="stable")]
    band = np.arange(len(pieces)) // (LANES * max(1, int((len(pieces) / LANES) ** 0.5 / 2)))
    pieces = pieces[np.lexsort((pieces[:, 3], band))]
    lanes = np.pad(pieces, ((0, -len(pieces) % LANES), (0, 0))).reshape(-1, LANES, 4)
    m, n = lanes[:, :, 1].max(axis=1), lanes[:, :, 3].max(axis=1)

    def places(starts: np.ndarray, lengths: np.ndarray, rows: np.ndarray) -> np.ndarray:
        group = np.repeat(np.arange(len(rows)), rows)
        position = (np.arange(len(group)) - _starts(rows)[group])[:, None]
        return np.where(position < lengths[group], starts[group] + position, -1)

    return Batch(
        np.stack([_starts(m), m, _starts(n), n, _starts(m * n)], axis=1),
        places(lanes[:, :, 0], lanes[:, :, 1], m),
        places(lanes[:, :, 2], lanes[:, :, 3], n),
    )


def number_pairs(
    groups: np.ndarray, e: np.ndarray, f: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Number the distinct pairs of a source word in `e` and a target word in `f`, which have a row a level.

    Returns each cell's pair at each level, the two words of each pair of the first level, and the number of
    pairs. Word 0 and pair 0 are padding.
    """
    cells = np.zeros((len(e), int(groups[:, 1] @ groups[:, 3]), LANES), np.uint32)
    partners, size, sizes = np.zeros(cells.size + 2, np.uint32), 1, []
    for level in range(len(e)):
        sizes.append(_number_pairs(groups, e[level], f[level], cells[level].ravel(), partners, size))
        size += int(sizes[-1][1:].sum())
    words = np.repeat(np.arange(len(sizes[0]), dtype=np.uint32), sizes[0])
    return cells, words, partners[: len(words)].copy(), size


@numba.njit(cache=True, nogil=True)
def _number_pairs(
    groups: np.ndarray, e: np.ndarray, f: np.ndarray, cells: np.ndarray, partners: np.ndarray, start: int
) -> np.ndarray:
    """Fill `cells` and `partners`, one source word at a time. Returns how many pairs each word has."""
    first = np.zeros(e.max() + 3, np.int64)
    for word in e.ravel():
        first[word + 2] += 1
    first = np.cumsum(first)
    uses = np.empty((e.size, 3), np.uint32)  # of the words in order: first cell, first target token, N
    for e_row, m, f_row, n, cell_row in groups:
        for i in range(m):
            for lane in range(LANES):
                at = first[e[e_row + i, lane] + 1]
                first[e[e_row + i, lane] + 1] += 1
                uses[at, 0], uses[at, 1] = (cell_row + i * n) * LANES + lane, f_row * LANES + lane
                uses[at, 2] = n

    sizes, latest = np.ones(len(first) - 2, np.int64), np.zeros(f.max() + 1, np.uint32)
    targets, size = f.ravel(), np.uint32(start)
    for word in range(1, len(sizes)):
        base = size
        for at in range(first[word], first[word + 1]):
            for j in range(uses[at, 2]):
                other = targets[np.uint64(uses[at, 1] + j * LANES)]
                new = latest[other] < base
                pair = size if new else latest[other]
                latest[other], partners[size] = pair, other
                cells[np.uint64(uses[at, 0] + j * LANES)] = pair
                size = np.uint32(size + new)
        sizes[word] = size - base
    return sizes
