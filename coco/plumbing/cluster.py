"""Work that can leave this machine: on threads by default, or on a Dask cluster, with the same results."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any
from uuid import uuid4

from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import in_order, thread_map, with_progress

_PATIENCE = 10  # seconds to wait for a scheduler, and for its first worker

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Run the block's heavy work on a `dask.distributed` cluster: training, aligning, review and more.

    `scheduler` is an address or a cluster object. None keeps everything on this machine's threads.
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise CocoError("A cluster needs Dask. Install Coco with its `dask` extra.") from error
    try:
        client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CocoError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise CocoError(f"The Dask scheduler at {scheduler} has no workers.") from error
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def clustered() -> bool:
    return _client.get() is not None


def spread_map[T, R](function: Callable[[T], R], items: Iterable[T], label: str | None = None) -> Iterator[R]:
    """`thread_map`, or the same on the cluster if there is one. `function` must not change shared state."""
    client = _client.get()
    if client is None:
        return thread_map(function, items, label)
    return with_progress(_remotely(client, function, items), items, label)


def _remotely[T, R](client: Any, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    import cloudpickle
    from distributed import KilledWorker

    # The function, with the corpus or space that it holds, travels once. As a task's result and not as
    # scattered data, it can be made again if the worker that has it dies.
    with _large_tasks():
        shared = client.submit(cloudpickle.loads, cloudpickle.dumps(function), key=f"coco-{uuid4().hex}")

    def submit(item: T) -> Any:
        with _large_tasks():
            return client.submit(partial(_run, cloudpickle.dumps(item)), shared, key=f"coco-{uuid4().hex}")

    try:
        yield from in_order(submit, items, 2 * max(1, sum(client.nthreads().values())))
    except KilledWorker as error:
        raise CocoError("One task killed several Dask workers in turn. They may need more memory.") from error


def _large_tasks() -> Any:
    """Dask advises scattering large arguments, which would not survive a worker's death."""
    import dask

    return dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})


def _run[R](item: bytes, function: Callable[[Any], R]) -> R:
    import cloudpickle
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")  # as on threads, so that the rounding is the same
    return function(cloudpickle.loads(item))
