"""Refusing at the start a job that cannot fit in memory or on disk."""

import shutil
from collections import Counter
from pathlib import Path

import psutil

from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_count


def threads_within_memory(each: int) -> int:
    """How many threads may hold `each` bytes at once, within a quarter of the machine's memory."""
    return max(1, min(thread_count(), psutil.virtual_memory().total // (4 * each)))


def require_memory(needed: float, job: str, advice: str) -> None:
    memory = psutil.virtual_memory().total
    if needed > memory:
        raise CocoError(
            f"{job} needs about {needed / 1e9:.1f} GB of memory, and the machine has {memory / 1e9:.1f} GB. "
            f"{advice}."
        )


def require_disk(needs: dict[Path, int], advice: str) -> None:
    """`needs` gives the bytes to be written in each folder. Those on one disk add up."""
    totals: Counter[int] = Counter()
    for folder, size in needs.items():
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        disk, free = existing.stat().st_dev, shutil.disk_usage(existing).free
        totals[disk] += size
        if totals[disk] > free:
            raise CocoError(
                f"This needs about {totals[disk] / 1e9:.1f} GB on the disk of {existing}, which has "
                f"{free / 1e9:.1f} GB free. {advice}, or another disk."
            )
