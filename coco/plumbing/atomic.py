"""Files and folders that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coco.plumbing.errors import CocoError

LOCK = ".lock"
_PARTIAL = ".partial-"
_JOURNAL = ".moving"


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turn a failure in the block, such as a full disk, into a message that names `target`."""
    try:
        yield
    except OSError as error:
        raise CocoError(f"Could not write {target}: {error.strerror or error}.") from error


@contextmanager
def staging(target: Path, beside: Path) -> Iterator[Path]:
    """A hidden scratch folder in `beside`. Those that a killed process left there are cleared away."""
    from filelock import FileLock, Timeout

    with writing(target):
        beside.mkdir(parents=True, exist_ok=True)
        for busy in beside.glob(f"{_PARTIAL}*/in-use"):
            with suppress(Timeout, OSError), FileLock(busy.with_name("lock"), timeout=0):
                shutil.rmtree(busy.parent, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=beside) as name, FileLock(Path(name) / "lock"):
            (Path(name) / "in-use").mkdir()
            yield Path(name) / "in-use"


def _put(new: Path, target: Path) -> None:
    """Move a file into place once its content is on the disk, so that a power cut cannot empty it."""
    if new.is_file():
        with open(new, "ab") as file:
            os.fsync(file.fileno())
    os.replace(new, target)


@contextmanager
def new_file(path: str | Path) -> Iterator[Path]:
    """Give a path to write, which replaces `path` once the block has ended well."""
    target = Path(path).expanduser()
    with staging(target, target.parent) as scratch:
        yield scratch / target.name
        _put(scratch / target.name, target)


def _journal(target: Path) -> set[str]:
    """The files in `target` that an unfinished move was bringing in or replacing."""
    try:
        return set((target / _JOURNAL).read_text(encoding="utf-8").splitlines())
    except FileNotFoundError:
        return set()


def check_replaceable(path: str | Path, marker: str) -> None:
    """Refuse a `path` that holds anything but a folder of ours: one with the file `marker`, or half made."""
    target = Path(path).expanduser()
    if not target.exists() or (target / marker).is_file():
        return
    ours = {LOCK, _JOURNAL, *_journal(target)} if target.is_dir() else set()
    if target.is_file() or any(
        entry.name not in ours and not entry.name.startswith(_PARTIAL) for entry in target.iterdir()
    ):
        raise CocoError(
            f"{target} already holds something else, so it was left alone. Choose another folder."
        )


@contextmanager
def new_folder(path: str | Path, marker: str) -> Iterator[Path]:
    """Give an empty folder to fill, which becomes `path` once the block has ended well.

    Into a folder that exists, the new files move one by one, `marker` last. Its other files stay.
    """
    target = Path(path).expanduser().resolve()
    check_replaceable(target, marker)
    with staging(target, target if target.exists() else target.parent) as scratch:
        (new := scratch / "new").mkdir()
        yield new
        if not target.exists():
            new.rename(target)
            return
        check_replaceable(target, marker)
        move_in(new, target, marker)


def move_in(
    new: Path, target: Path, marker: str, earlier: Collection[str] = (), needed: Collection[str] = ()
) -> None:
    """Move the files of `new` into `target`, `marker` last, and delete the `earlier` ones not `needed`.

    A journal names them all first, so that the next move clears up after one that was killed.
    """
    names = {entry.name for entry in new.iterdir()}
    ours = _journal(target) | names | set(earlier)
    (new / _JOURNAL).write_text("\n".join(ours), encoding="utf-8")
    for name in [_JOURNAL, *sorted(names, key=lambda name: name == marker)]:
        _put(new / name, target / name)
    if remove(target, ours - names - set(needed)):
        (target / _JOURNAL).unlink()


def remove(folder: Path, names: Iterable[str]) -> bool:
    """Delete these files of `folder`, and subfolders that this empties. False if some had to stay."""
    removed = True
    for path in (folder / name for name in names):
        if folder not in path.parent.resolve().parents and path.parent != folder:
            continue  # a damaged list must not reach outside the folder
        try:
            path.unlink(missing_ok=True)
        except OSError:  # Windows keeps a file that is open
            removed = False
        if path.parent != folder:
            with suppress(OSError):
                path.parent.rmdir()
    return removed
