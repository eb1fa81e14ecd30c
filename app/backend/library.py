"""The spaces and classifiers saved under Coco's home folder."""

import hashlib
import json
import shutil
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from coco.classify.storage import MANIFEST as CLASSIFIER_MANIFEST
from coco.plumbing.errors import CocoError
from coco.plumbing.paths import home, library, safe_name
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


def saved_classifiers() -> dict[str, SavedClassifier]:
    """Every classifier in the library by name, oldest first."""
    found = []
    for folder in classifiers_folder().glob("[!.]*/"):
        file = folder / CLASSIFIER_MANIFEST
        time = file.stat().st_mtime if file.exists() else 0
        try:
            manifest = json.loads(file.read_bytes())
            facts = manifest["source"], tuple(map(str, manifest["classes"]))
            found.append(SavedClassifier(folder.name, folder, time, *facts))
        except (OSError, ValueError, LookupError, TypeError):
            problem = f"{file} is {'damaged' if time else 'missing'}."
            found.append(SavedClassifier(folder.name, folder, time, problem=problem))
    return {saved.name: saved for saved in sorted(found, key=lambda saved: saved.time)}


def shelve_classifier(folder: Path, name: str) -> str:
    """Move a saved classifier into the library. Its name there is `name`, numbered if that is taken."""
    classifiers_folder().mkdir(parents=True, exist_ok=True)
    places = (classifiers_folder() / (safe_name(name) + f"-{n}" * (n > 1)) for n in count(1))
    return folder.rename(next(place for place in places if not place.exists())).name


def is_ours(saved: Saved | SavedClassifier) -> bool:
    """Whether it is saved work in the library, and so may be deleted."""
    return bool(saved.time) and saved.folder.parent in (library(), classifiers_folder())


def delete(saved: Saved | SavedClassifier) -> None:
    """Remove saved work from the library, with its cached tables. Of a link, only the link goes."""
    if not is_ours(saved):
        raise CocoError(f"{saved.folder} is not saved work in the library, so it was left alone.")
    shutil.rmtree(_cache(saved), ignore_errors=True)
    if saved.folder.is_symlink():
        saved.folder.unlink()
    else:
        shutil.rmtree(saved.folder)


def cache_file(saved: Saved | SavedClassifier, *recipe: Any) -> Path:
    """Where a table that was computed from a space is kept. A retrained space starts afresh."""
    return _cache(saved) / f"{_digest(recipe)}.parquet"


def _cache(saved: Saved | SavedClassifier) -> Path:
    return home().absolute() / "cache" / _digest([str(saved.folder), saved.time])


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
