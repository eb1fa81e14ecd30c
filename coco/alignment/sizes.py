"""How much the aligner works on at once. Estimates of memory read this without loading the aligner."""

from coco.plumbing.limits import threads_within_memory

CELLS = 20_000_000  # pairs of tokens that are aligned together, as a batch
CELL_BYTES = 28


def batches_at_once() -> int:
    return threads_within_memory(CELLS * CELL_BYTES)
