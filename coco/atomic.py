"""Files and folders that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coco.errors import CocoError


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A hidden scratch folder on the same disk as `target`."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise CocoError(f"Could not write {target}: {error.strerror or error}.") from error


@contextmanager
def new_file(path: str | Path) -> Iterator[Path]:
    """Give a path to write, which replaces `path` once the block has ended well."""
    target = Path(path).expanduser()
    with _staging(target) as scratch:
        yield scratch / target.name
        os.replace(scratch / target.name, target)


def check_replaceable(path: str | Path, marker: str) -> None:
    """Refuse a `path` that holds anything but an earlier folder of ours, known by its file `marker`."""
    target = Path(path).expanduser()
    if target.exists() and not (target / marker).is_file() and (target.is_file() or any(target.iterdir())):
        raise CocoError(
            f"{target} already holds something else, so it was left alone. Choose another folder."
        )


@contextmanager
def new_folder(path: str | Path, marker: str) -> Iterator[Path]:
    """Give an empty folder to fill, which replaces `path` once the block has ended well."""
    target = Path(path).expanduser().resolve()
    check_replaceable(target, marker)
    with _staging(target) as scratch:
        (scratch / "new").mkdir()
        yield scratch / "new"
        try:
            if target.exists():
                target.rename(scratch / "old")
            (scratch / "new").rename(target)
        except BaseException:
            if not target.exists() and (scratch / "old").exists():
                shutil.move(scratch / "old", target)
            raise
