"""Uploaded files, kept under Coco's home folder so that they outlast a reload and a restart.

Each uploader is a `slot`. A set of files lies in a folder that is named for its content, so its paths can key
a cache.
"""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coco import CocoError, home

_LATEST = "latest"  # the file that names a slot's current set
_STALE = 24 * 3600  # seconds for which a set that another tab replaced can still be used


def _root() -> Path:
    return home().absolute() / "uploads"


def store(slot: str, files: Sequence[Any]) -> str:
    """Keep a set of uploaded files as the slot's latest, and return its name."""
    contents = {Path(file.name).name: file.getvalue() for file in files}
    if len({name.casefold() for name in contents}) < len(files):
        raise CocoError("Two of the uploaded files have the same name. Rename one, or upload a zip.")
    digests = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in contents.items())
    folder = _root() / slot / hashlib.sha256(repr(digests).encode()).hexdigest()[:12]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        new = Path(tempfile.mkdtemp(dir=folder.parent))
        for name, content in contents.items():
            (new / name).write_bytes(content)
        new.rename(folder)
    (folder.parent / _LATEST).write_text(folder.name)
    for other in folder.parent.glob("*/"):
        if other != folder and other.stat().st_mtime < time.time() - _STALE:
            shutil.rmtree(other, ignore_errors=True)
    return folder.name


def stored(slot: str, name: str = "") -> list[Path]:
    """The files of the set `name` or, if there is no such set, of the slot's latest."""
    sets = {folder.name: folder for folder in (_root() / slot).glob("*/")}
    if name not in sets and (latest := _root() / slot / _LATEST).exists():
        name = latest.read_text()
    return sorted(sets[name].iterdir()) if name in sets else []


def remove(files: Sequence[Path], in_use: bool = False) -> None:
    """Drop a set. One that a job is still reading stays on disk until it is stale."""
    folder, latest = files[0].parent, files[0].parent.parent / _LATEST
    if latest.exists() and latest.read_text() == folder.name:
        latest.unlink()
    if not in_use:
        shutil.rmtree(folder, ignore_errors=True)


def by_name(message: str) -> str:
    """`message` with each upload called by its name, and not by where it is kept."""
    sep = re.escape(os.sep)
    folder = rf"{re.escape(str(_root()))}{sep}[\w-]+{sep}[0-9a-f]{{12}}"
    return re.sub(folder, "the upload", re.sub(folder + sep, "", message))
