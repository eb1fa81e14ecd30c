"""The finished stages of a long run, saved so that the same call resumes after a kill."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock

from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.methods.estimates import ADVICE, LONG
from coco.plumbing.atomic import writing
from coco.plumbing.cache import Arrays, digest
from coco.plumbing.limits import require_disk
from coco.plumbing.paths import home
from coco.plumbing.store import recall, remember

_PATIENCE = 7 * 24 * 3600  # seconds for which an abandoned run's stages wait

_run: ContextVar[tuple[ExitStack, dict[Path, int]] | None] = ContextVar("run", default=None)


@contextmanager
def resumable(needs: dict[Path, int]) -> Iterator[None]:
    """Stages last until the block has ended well. `needs` is the disk space that the block takes besides."""
    with ExitStack() as ending:
        ending.callback(_run.reset, _run.set((ending, needs)))
        yield


def stages(corpus: Corpus, *settings: object, size: int = 0) -> Path | None:
    """A folder for this very run's stages, which will take `size` bytes; None if the run is short."""
    run = _run.get()
    if run is None or sum(len(part.tokens) for part in corpus.parts.values()) < LONG:
        return None
    # The code is part of the key, so that stages from before an upgrade are not mixed with new ones.
    code = [source.read_bytes() for source in sorted(Path(__file__).parent.parent.rglob("*.py"))]
    ending, needs = run
    name = digest(corpus.fingerprint(), settings, code)
    folder = ending.enter_context(_held(home().absolute() / "unfinished" / name))
    written = sum(path.stat().st_size for path in folder.glob("*/*"))
    require_disk(needs | {folder: max(size - written, 0)}, ADVICE)
    return folder


@contextmanager
def _held(folder: Path) -> Iterator[Path]:
    """The folder, for one run at a time. It is removed if the block ends well."""
    with writing(folder):
        for other in folder.parent.glob("*/"):
            if other != folder and time.time() - other.stat().st_mtime > _PATIENCE:
                shutil.rmtree(other, ignore_errors=True)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(exist_ok=True)
            os.utime(folder)
            yield folder
            shutil.rmtree(folder, ignore_errors=True)


def concepts_once(folder: Path | None, induce: Callable[[], Concepts]) -> Concepts:
    if folder is None:
        return induce()
    stage = folder / "concepts"
    return Concepts((recall(stage) or remember(stage, {"concepts": induce().table}))["concepts"])


def each_once(folder: Path | None, stage: str, compute: Callable[[int], Iterable[Arrays]]) -> list[Arrays]:
    """Every result, where `compute(n)` gives those after the first n.

    With a folder, each goes to disk as it arrives and comes back mapped, so they need not fit in memory.
    """
    if folder is None:
        return list(compute(0))
    results: list[Arrays] = []
    while (done := recall(folder / f"{stage}-{len(results)}")) is not None:
        results.append(done)
    for arrays in compute(len(results)):
        results.append(remember(folder / f"{stage}-{len(results)}", arrays))
    return results
