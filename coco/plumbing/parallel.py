"""Independent pieces of work, run side by side with results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor

from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track


def thread_count() -> int:
    """`COCO_THREADS`, or the number of cores. Results never depend on it."""
    setting = os.environ.get("COCO_THREADS") or str(os.cpu_count() or 1)
    if not setting.isdecimal() or int(setting) < 1:
        raise CocoError(f"COCO_THREADS must be a whole number from 1 up, not {setting!r}.")
    return int(setting)


def thread_map[T, R](function: Callable[[T], R], items: Iterable[T], label: str | None = None) -> Iterator[R]:
    """Yield `function(item)` for each item, computed on threads, with progress if there is a `label`.

    Only a few items run ahead of the reader, so memory stays flat and Ctrl-C waits for those alone.
    """
    return with_progress(_on_threads(function, items), items, label)


def with_progress[R, T](results: Iterator[R], items: Iterable[T], label: str | None) -> Iterator[R]:
    return track(results, label, len(items) if isinstance(items, Sized) else None) if label else results


def in_order[T, R](submit: Callable[[T], Future[R]], items: Iterable[T], ahead: int) -> Iterator[R]:
    """The results of the futures that `submit` makes, with at most `ahead` waiting."""
    pending: deque[Future[R]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _on_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        yield from in_order(lambda item: pool.submit(function, item), items, 2 * thread_count())
    finally:
        pool.shutdown(cancel_futures=True)
