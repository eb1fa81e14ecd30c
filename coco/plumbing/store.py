"""The one way in which spaces, classifiers, checkpoints and caches are saved. Nothing is pickled.

A store is a folder of records, with a JSON manifest that says where each is. A save writes files under names
that the folder does not use yet and then replaces the manifest, so the folder is whole at every moment.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coco.plumbing.atomic import LOCK, check_replaceable, move_in, remove, staging, writing
from coco.plumbing.errors import CocoError
from coco.plumbing.records import Reader, Record, Writer, reading

Manifest = dict[str, Any]


@dataclass(frozen=True)
class Store:
    """One kind of saved folder."""

    noun: str
    format: int
    # The files that a manifest lists, which alone may be deleted.
    listed: Callable[[Path, Manifest], list[str]] = lambda _, manifest: list(manifest["files"])

    @property
    def marker(self) -> str:
        return f"coco-{self.noun}.json"

    def holds(self, folder: str | Path) -> bool:
        return (Path(folder).expanduser() / self.marker).is_file()

    def manifest(self, folder: str | Path) -> Manifest:
        """What the folder says of itself, without opening its other files."""
        path = Path(folder).expanduser() / self.marker
        if not path.is_file():
            raise CocoError(f"{folder} is not a saved {self.noun}: {path} is missing.")
        with reading(path):
            manifest = json.loads(path.read_bytes())
            if manifest["format"] not in range(1, self.format + 1):
                raise CocoError(f"{folder} is in format {manifest['format']}. Upgrade Coco to open it.")
        return manifest

    def open(self, folder: str | Path) -> tuple[Manifest, Reader]:
        """The manifest and its files, as they were at one moment."""
        manifest, place = self.manifest(folder), Path(folder).expanduser().resolve()
        while True:
            try:
                with reading(place / self.marker):
                    return manifest, Reader(place, manifest.get("files", {}))
            except CocoError:
                earlier, manifest = manifest, self.manifest(folder)
                if manifest.get("files") == earlier.get("files"):  # or else a save has just replaced them
                    raise

    @contextmanager
    def locked(self, folder: str | Path) -> Iterator[Path]:
        """The folder, for one writer at a time. One that this made is removed again if it stays empty."""
        from filelock import FileLock

        target = Path(folder).expanduser().resolve()
        check_replaceable(target, self.marker)
        made = not target.exists()
        with writing(target):
            target.mkdir(parents=True, exist_ok=True)
            lock = FileLock(target / LOCK, is_singleton=True)  # so that its holder may take it again
            lock.acquire()
        try:
            yield target
        finally:
            lock.release()
            if made and not self.holds(target):
                _remove_if_empty(target)

    def save(self, folder: str | Path, write: Callable[[Writer], Manifest]) -> None:
        """Save the records that `write` makes, and the manifest that it returns, whole or not at all."""
        with self.locked(folder) as target, staging(target, target) as new:
            earlier = self._files(target)
            with closing(Writer(new, target)) as writer:
                manifest = {"format": self.format, **write(writer), "files": writer.finish()}
            text = json.dumps(manifest, default=np.generic.item, separators=(",", ":"))
            (new / self.marker).write_text(text, encoding="utf-8")
            move_in(new, target, self.marker, earlier, manifest["files"])

    def delete(self, folder: str | Path) -> None:
        """Delete what was saved, and the folder too unless it holds other files."""
        with self.locked(folder) as target:
            if not remove(target, self._files(target)):
                raise CocoError(f"Another program has the files of {folder} open. Close it and try again.")
            remove(target, [self.marker])
        _remove_if_empty(target)

    def _files(self, folder: Path) -> list[str]:
        with suppress(CocoError), reading(folder):  # without a manifest to go by, nothing is deleted
            return self.listed(folder, self.manifest(folder))
        return []


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        (folder / LOCK).unlink(missing_ok=True)
        folder.rmdir()


_RESULT = Store("result", 1)  # not reusable, or a space would be saved as thousands of small files


def recall(folder: Path) -> Record | None:
    """The result that `remember` put in `folder`; None if there is none, or it is damaged."""
    with suppress(CocoError), reading(folder):
        manifest, reader = _RESULT.open(folder)
        record = Record(reader, manifest["record"], reusable=False)
        list(record.values())  # verifies the checksums
        return record
    return None


def remember(folder: Path, result: Mapping[str, Any]) -> Record:
    """Save named arrays or tables, and give them back mapped from disk, so that they need no memory."""
    with _RESULT.locked(folder):
        _RESULT.save(folder, lambda writer: {"record": writer.write(dict(result))})
        manifest, reader = _RESULT.open(folder)
    return Record(reader, manifest["record"], reusable=False)
