"""Timing a piece of work, and printing times."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np


def clocked[T](work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def say(what: str, seconds: Sequence[float]) -> None:
    middle, slow = np.percentile(seconds, [50, 95])
    spread = f"  p95 {slow:5.2f} s  max {max(seconds):5.2f} s  n={len(seconds)}" if len(seconds) > 1 else ""
    print(f"{what:42} {middle:6.2f} s{spread}", flush=True)


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    say(what, [time.perf_counter() - start])
