"""The finished stages of a long run, kept on disk so that the same call resumes after a kill."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from filelock import FileLock

from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.methods.estimates import ADVICE
from coco.plumbing.atomic import new_file, writing
from coco.plumbing.limits import require_disk
from coco.plumbing.paths import home

LONG = 30_000_000  # tokens; a smaller corpus trains in a few minutes, and in memory
_KEPT = 7 * 24 * 3600  # seconds for which an abandoned run's stages wait

Arrays = Mapping[str, np.ndarray]

_run: ContextVar[tuple[ExitStack, dict[Path, int]] | None] = ContextVar("run", default=None)


@contextmanager
def resumable(needs: dict[Path, int]) -> Iterator[None]:
    """Stages last until the block has ended well. `needs` is the disk room that the block takes besides."""
    with ExitStack() as ending:
        ending.callback(_run.reset, _run.set((ending, needs)))
        yield


def stages(corpus: Corpus, *settings: object, size: int = 0) -> Path | None:
    """A folder for this very run's stages, which will take `size` bytes; None if the run is short."""
    run = _run.get()
    if run is None or sum(len(part.tokens) for part in corpus.parts.values()) < LONG:
        return None
    # The code is part of the key, so that stages from before an upgrade are not mixed with new ones.
    key = hashlib.sha256(repr((corpus.fingerprint(), *settings)).encode())
    for source in sorted(Path(__file__).parent.parent.rglob("*.py")):
        key.update(source.read_bytes())
    ending, needs = run
    folder = ending.enter_context(_held(home().absolute() / "unfinished" / key.hexdigest()[:20]))
    kept = sum(path.stat().st_size for path in folder.iterdir())
    require_disk(needs | {folder: max(size - kept, 0)}, ADVICE)
    return folder


@contextmanager
def _held(folder: Path) -> Iterator[Path]:
    """The folder, for one run at a time. It is removed if the block ends well."""
    with writing(folder):
        for other in folder.parent.glob("*/"):
            if other != folder and time.time() - other.stat().st_mtime > _KEPT:
                shutil.rmtree(other, ignore_errors=True)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(exist_ok=True)
            os.utime(folder)
            yield folder
            shutil.rmtree(folder, ignore_errors=True)


def concepts_once(folder: Path | None, induce: Callable[[], Concepts]) -> Concepts:
    if folder and (folder / "concepts.parquet").exists():
        return Concepts(pq.read_table(folder / "concepts.parquet"))
    concepts = induce()
    if folder:
        with new_file(folder / "concepts.parquet") as new:
            pq.write_table(concepts.table, new, row_group_size=max(len(concepts), 1))
    return concepts


def each_once(folder: Path | None, stage: str, compute: Callable[[int], Iterable[Arrays]]) -> list[Arrays]:
    """Every result, where `compute(n)` gives those after the first n.

    With a folder, each goes to disk as it arrives and comes back mapped, so they need not fit in memory.
    """
    if folder is None:
        return list(compute(0))
    with open(folder / stage, "ab") as data, open(folder / f"{stage}.index", "a+b") as index:
        index.seek(0)
        lines = index.read().split(b"\n")[:-1]  # a line that a kill cut short has no end
        index.truncate(sum(len(line) + 1 for line in lines))
        places = [json.loads(line) for line in lines]
        for arrays in compute(len(places)):
            places.append({})
            for name, array in arrays.items():
                data.write(bytes(-data.tell() % 64))
                places[-1][name] = array.shape, array.dtype.str, data.tell()
                data.write(array.tobytes())
            data.flush()
            os.fsync(data.fileno())
            index.write(json.dumps(places[-1]).encode() + b"\n")
            index.flush()
    content = np.memmap(folder / stage, mode="r")  # the mapping outlives the file's name
    return [
        {name: np.ndarray(shape, dtype, content, start) for name, (shape, dtype, start) in place.items()}
        for place in places
    ]
