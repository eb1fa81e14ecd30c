"""Progress of long work: a bar in a terminal or notebook, or calls to whoever listens."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

Listener = Callable[[str, int, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Listener) -> Iterator[None]:
    """Send this thread's progress to `listener(label, done, total)`, which may raise to cancel the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, reporting each as one step of `label`."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    listener = _listener.get()
    if listener is None and threading.current_thread() is not threading.main_thread():
        yield from items  # a step of some larger work, which has its own bar
        return
    if listener is None:
        hidden = False if "ipykernel" in sys.modules else None  # None hides the bar outside a terminal
        yield from _bar()(items, label, total, leave=False, delay=1, disable=hidden)
        return
    listener(label, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        listener(label, done, total)


@cache
def _bar() -> Any:
    """tqdm with its own lock. The usual one is shared with forked processes, which may die holding it."""
    from tqdm import tqdm

    bar: Any = type("Bar", (tqdm,), {})
    bar.set_lock(threading.RLock())
    return bar
