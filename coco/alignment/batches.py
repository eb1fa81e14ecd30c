"""Sentence pairs, laid out so that the processor works on many of them at once.

Pairs of like lengths form a group, each in a lane of its own. A group with M source and N target tokens
has M × N cells a lane. Every array is rows × LANES, and holds one group after another.
"""

from typing import NamedTuple

import numpy as np

from coco.alignment.sizes import CELLS
from coco.plumbing.lanes import LANES

LONGEST = 120  # tokens; a longer pair is cut into proportional pieces, so that the cost stays linear


class Batch(NamedTuple):
    groups: np.ndarray  # a row a group: first source row, M, first target row, N, first row of cells
    source: np.ndarray  # places in the source's tokens; -1 pads a short sentence
    target: np.ndarray
    sentences: np.ndarray  # a row a group


def batches(source_offsets: np.ndarray, target_offsets: np.ndarray) -> list[np.ndarray]:
    """The sentences that both editions have, in even samples that are each ready for `lay_out`."""
    pieces = _pieces(source_offsets, target_offsets)
    count = -(-int(pieces[:, 1] @ pieces[:, 3]) // CELLS)
    pieces = pieces.astype(np.int32 if pieces.max(initial=0) < 2**31 else np.int64)  # many wait their turn
    return [pieces[number::count] for number in range(count)]


def _pieces(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A row for each pair of texts to align: the start and length of either, and their sentence."""
    m, n = np.diff(source), np.diff(target)
    cuts = np.where((m > 0) & (n > 0), -(-np.maximum(m, n) // LONGEST), 0)
    rows = np.repeat(np.arange(len(m)), cuts)
    piece = np.arange(len(rows)) - np.repeat(_starts(cuts), cuts)
    columns = []
    for offsets, lengths in ((source, m), (target, n)):
        start, end = (lengths[rows] * (piece + step) // cuts[rows] for step in (0, 1))
        columns += [offsets[rows] + start, end - start]
    pieces = np.stack([*columns, rows], axis=1)
    return pieces[(pieces[:, 1] > 0) & (pieces[:, 3] > 0)]


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes


def lay_out(pieces: np.ndarray) -> Batch:
    """Sort into bands by source length, and each band by target length, so that groups need few pads."""
    pieces = pieces[np.argsort(pieces[:, 1], kind="stable")].astype(np.int64)
    band = np.arange(len(pieces)) // (LANES * max(1, int((len(pieces) / LANES) ** 0.5 / 2)))
    pieces = pieces[np.lexsort((pieces[:, 3], band))]
    lanes = np.pad(pieces, ((0, -len(pieces) % LANES), (0, 0))).reshape(-1, LANES, 5)
    m, n = lanes[:, :, 1].max(axis=1), lanes[:, :, 3].max(axis=1)

    def places(starts: np.ndarray, lengths: np.ndarray, rows: np.ndarray) -> np.ndarray:
        group = np.repeat(np.arange(len(rows)), rows)
        position = (np.arange(len(group)) - _starts(rows)[group])[:, None]
        return np.where(position < lengths[group], starts[group] + position, -1)

    return Batch(
        np.stack([_starts(m), m, _starts(n), n, _starts(m * n)], axis=1),
        places(lanes[:, :, 0], lanes[:, :, 1], m),
        places(lanes[:, :, 2], lanes[:, :, 3], n),
        lanes[:, :, 4].copy(),
    )
