"""The spaces and classifiers saved under Coco's home folder, and the cache of what was computed from them."""

import hashlib
import json
import shutil
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from coco import CocoError
from coco.classify.storage import CLASSIFIERS
from coco.plumbing.paths import library, shelve
from coco.space import storage
from coco.space.storage import SPACES

is_space = SPACES.holds
_VERSION = version("coco-embeddings")
_DAMAGE = LookupError, TypeError, AttributeError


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
    added: tuple[str, ...] = ()  # the drafts that joined it, the newest last
    notes: tuple[tuple[str, str, str], ...] = ()  # edition, problem, detail: what was left out or is amiss
    problem: str = ""  # why it cannot be opened


class SavedClassifier(NamedTuple):
    """What a saved classifier says of itself."""

    name: str
    folder: Path
    time: float
    source: str = ""  # the edition of its labelled texts
    classes: tuple[str, ...] = ()
    problem: str = ""


def classifiers_folder() -> Path:
    return library().parent / "classifiers"


def describe(folder: Path) -> Saved:
    try:
        return _describe(folder, (folder / SPACES.marker).stat().st_mtime)
    except OSError:
        return Saved(folder.name, folder, 0, problem=f"{folder / SPACES.marker} is missing.")


@lru_cache(256)
def _describe(folder: Path, time: float) -> Saved:
    try:
        manifest = SPACES.manifest(folder)
        corpus, editions = manifest["corpus"], tuple(entry["name"] for entry in manifest["editions"])
        facts = corpus["sentences"], sum(manifest["files"].values()), corpus["fingerprint"], corpus["credit"]
        added, notes = (
            tuple(manifest["settings"].get("added", ())),
            tuple(tuple(note[:3]) for note in corpus["notes"]),
        )
        return Saved(folder.name, folder, time, manifest["method"], editions, *facts, added, notes)
    except CocoError as error:
        return Saved(folder.name, folder, time, problem=str(error))
    except _DAMAGE:
        return Saved(folder.name, folder, time, problem=f"{folder / SPACES.marker} is damaged.")


@lru_cache(256)
def _describe_classifier(folder: Path, time: float) -> SavedClassifier:
    try:
        manifest = CLASSIFIERS.manifest(folder)
        return SavedClassifier(
            folder.name, folder, time, manifest["source"], tuple(map(str, manifest["classes"]))
        )
    except CocoError as error:
        return SavedClassifier(folder.name, folder, time, problem=str(error))
    except _DAMAGE:
        return SavedClassifier(
            folder.name, folder, time, problem=f"{folder / CLASSIFIERS.marker} is damaged."
        )


def saved_spaces() -> list[Saved]:
    """Every space in the library, oldest first."""
    found = [describe(file.parent) for file in library().glob(f"[!.]*/{SPACES.marker}")]
    return sorted(found, key=lambda saved: (saved.time, saved.name))


def saved_classifiers() -> dict[str, SavedClassifier]:
    """Every classifier in the library by name, oldest first."""
    files = classifiers_folder().glob(f"[!.]*/{CLASSIFIERS.marker}")
    found = [_describe_classifier(file.parent, file.stat().st_mtime) for file in files]
    return {saved.name: saved for saved in sorted(found, key=lambda saved: saved.time)}


def shelve_classifier(folder: Path, name: str) -> str:
    """Move a saved classifier into the library. Its name there is `name`, numbered if that is taken."""
    return shelve(folder, name, classifiers_folder())


def is_ours(saved: Saved | SavedClassifier) -> bool:
    """Whether it is saved work in the library, and so may be deleted."""
    return bool(saved.time) and saved.folder.parent in (library(), classifiers_folder())


def delete(saved: Saved | SavedClassifier) -> None:
    """Remove saved work and its cache. Other files in its folder stay, and of a link only the link goes."""
    if not is_ours(saved):
        raise CocoError(f"{saved.folder} is not saved work in the library, so it was left alone.")
    shutil.rmtree(_cache(saved), ignore_errors=True)
    if saved.folder.is_symlink():
        saved.folder.unlink()
    elif isinstance(saved, Saved):
        storage.delete(saved.folder)
    else:
        CLASSIFIERS.delete(saved.folder)


def cache_file(saved: Saved | SavedClassifier | None, suffix: str, *recipe: Any) -> Path:
    """Where a result is kept. Saving its space again, or another version of Coco, starts afresh."""
    return _cache(saved) / f"{_digest([saved and saved.time, _VERSION, *recipe])}{suffix}"


def _cache(saved: Saved | SavedClassifier | None) -> Path:
    return library().parent / "cache" / (_digest(str(saved.folder)) if saved else "corpora")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
