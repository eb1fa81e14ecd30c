"""Results that a saved space lacks, cached under Coco's home folder for the next process."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from coco.plumbing.errors import CocoError
from coco.plumbing.paths import home
from coco.plumbing.store import recall, remember

LIMIT = 4_000_000_000  # bytes; the results that were used longest ago go first

Arrays = Mapping[str, np.ndarray]


def digest(*values: object) -> str:
    """A short name for `values`, which must print the same in every process."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


@cache
def code_version(module: str) -> str:
    """A hash of a module of Coco and of all those that it imports, directly or not."""
    root, sources, waiting = Path(__file__).parents[2], {}, [module]
    while waiting:
        name = waiting.pop()
        path = root.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_text(encoding="utf-8")
            for package, first in re.findall(r"from (coco[\w.]*) import ([\w, ]*)", sources[name]):
                waiting += [package, *(f"{package}.{member}" for member in re.findall(r"\w+", first))]
    return digest(sorted(sources.items()))


def version_of(function: Callable[..., Any]) -> str:
    if isinstance(function, partial):
        return version_of(function.func)
    return code_version(function.__module__ or "builtins")


def cache_folder(key: str) -> Path:
    return home().absolute() / "derived" / key


def cached(folder: Path, compute: Callable[[], Arrays]) -> Arrays:
    """The result in `folder`, which lies in a `cache_folder`. It is computed if it is not there."""
    if (found := recall(folder)) is not None:
        with suppress(OSError):
            os.utime(folder)
        return found
    arrays = compute()
    size = sum(np.asarray(array).nbytes for array in arrays.values())
    with suppress(CocoError, OSError):  # a full or read-only disk only makes the next process slower
        if size <= LIMIT:
            _trim(folder.parents[1], LIMIT - size)
            return remember(folder, arrays)
    return arrays


def _trim(root: Path, limit: int) -> None:
    total = 0
    for folder in sorted(root.glob("*/*"), key=lambda folder: -folder.stat().st_mtime):
        total += sum(entry.stat().st_size for entry in os.scandir(folder))
        if total > limit:
            shutil.rmtree(folder, ignore_errors=True)
