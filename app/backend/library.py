"""The spaces saved under Coco's home folder."""

import hashlib
import json
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from coco.plumbing.errors import CocoError
from coco.plumbing.paths import home, library
from coco.space.storage import MANIFEST, read_manifest


class Saved(NamedTuple):
    """What a saved space says of itself."""

    name: str
    folder: Path
    time: float
    method: str = ""
    editions: tuple[str, ...] = ()
    sentences: int = 0
    size: int = 0  # bytes
    fingerprint: str = ""  # equal for spaces that were trained on the same corpus
    credit: str = ""
    problem: str = ""  # why it cannot be opened


def describe(folder: Path) -> Saved:
    try:
        return _describe(folder, (folder / MANIFEST).stat().st_mtime)
    except OSError:
        return Saved(folder.name, folder, 0, problem=f"{folder / MANIFEST} is missing.")


@lru_cache(256)
def _describe(folder: Path, time: float) -> Saved:
    try:
        manifest = read_manifest(folder)
        corpus, editions = manifest["corpus"], tuple(entry["name"] for entry in manifest["editions"])
        facts = corpus["sentences"], sum(manifest["files"].values()), corpus["fingerprint"], corpus["credit"]
        return Saved(folder.name, folder, time, manifest["method"], editions, *facts)
    except CocoError as error:
        return Saved(folder.name, folder, time, problem=str(error))
    except (LookupError, TypeError):
        return Saved(folder.name, folder, time, problem=f"{folder / MANIFEST} is damaged.")


def saved_spaces() -> list[Saved]:
    """Every space in the library, oldest first."""
    found = [describe(folder) for folder in library().glob("[!.]*") if folder.is_dir()]
    return sorted(found, key=lambda saved: (saved.time, saved.name))


def delete(saved: Saved) -> None:
    """Remove a space from the library, with its cached tables. Of a link, only the link goes."""
    if saved.folder.parent != library() or not saved.time:
        raise CocoError(f"{saved.folder} is not a space in the library, so it was left alone.")
    shutil.rmtree(_cache(saved), ignore_errors=True)
    if saved.folder.is_symlink():
        saved.folder.unlink()
    else:
        shutil.rmtree(saved.folder)


def cache_file(saved: Saved, *recipe: Any) -> Path:
    """Where a table that was computed from a space is kept. A retrained space starts afresh."""
    return _cache(saved) / f"{_digest(recipe)}.parquet"


def _cache(saved: Saved) -> Path:
    return home().absolute() / "cache" / _digest([str(saved.folder), saved.time, saved.fingerprint])


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
