"""The files of a folder or zip, as bytes or lines within the stated limits. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from glob import escape, glob
from pathlib import Path, PurePath
from typing import IO, Any

from coco.plumbing.errors import CocoError

MAX_LINE = 1_000_000  # characters in a line, cell or sentence
MAX_FILES = 200_000
# A packed file may grow to the larger of these two. Real text packs to between a third and a thirtieth.
MAX_UNPACKED = 50_000_000
MAX_RATIO = 200

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_BLOCK = 1 << 20
# What comes with a corpus and is not text of it.
COMPANION = re.compile(
    r"(?i)(?:read.?me|licen[cs]es?|copying|copyright|citation|changelog|metadata|linguas|makefile)\b.*|info"
    r"|(?:.*[-_.])?(?:metadata\.\w+|vref\.txt)|.*~"
    r"|.*\.(?:md|rst|ids|scores|json|ya?ml|toml|ini|db|log|bak|py|ipynb|pot|in|vrs|ldml|sty|css|html?|png|jpe?g)"
)


@dataclass(frozen=True)
class File:
    path: PurePath  # for a member of a zip, the zip's path and then the member's
    size: int  # as stored
    open_stored: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: str | Path) -> "File":
        path = Path(os.path.expanduser(path))
        if not os.path.isfile(path):
            raise CocoError(f"There is no file {path}.")
        shown = PurePath(os.fsencode(path).decode(errors="replace"))  # a name's bytes may not be UTF-8
        return cls(shown, path.stat().st_size, lambda: path.open("rb"))

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        """The file's name, less `.gz` and its like."""
        return self.path.stem if self.path.suffix.lower() in _UNPACKERS else self.path.name

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def text_size(self) -> int:
        """The least that text of this stored size unpacks to."""
        return self.size * (1 if self.name == self.path.name else 3)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        """The unpacked bytes. A packed file is run through first, so that a refusal comes before any work."""
        if self.name != self.path.name:
            with self.peek() as stream:
                while stream.read(_BLOCK):
                    pass
        return self.peek()

    @contextmanager
    def peek(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes, for a look at their start. Damage becomes an error that names the file."""
        try:
            with ExitStack() as stack:
                stream = stored = stack.enter_context(self.open_stored())
                if unpack := _UNPACKERS.get(self.path.suffix.lower()):
                    stream = stack.enter_context(unpack(stream))
                yield io.BufferedReader(_Metered(stream, stored, self))
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise CocoError(f"Could not read {self}: {getattr(error, 'strerror', '') or error}.") from error

    def head(self, encoding: str) -> str:
        """The start of the text, for telling formats apart. It is `lines` that reports bad bytes."""
        with self.peek() as stream:
            return stream.read(1 << 16).decode(encoding, "replace").lstrip("\ufeff")

    def lines(self, encoding: str) -> Iterator[str]:
        """The lines without their ends. Only LF or CRLF ends a line."""
        with self.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            rest, first = "", True
            while block := self._decoded(text):
                *lines, rest = (rest + block).replace("\r\n", "\n").split("\n")
                if first and not lines and "\r" in rest.strip():
                    raise CocoError(
                        f"The lines of {self} end in CR alone. Save it with LF or CRLF line ends."
                    )
                if max(map(len, [rest, *lines])) > MAX_LINE:
                    raise CocoError(f"{self} has a line of over {MAX_LINE:,} characters, which is the limit.")
                first = False
                yield from lines
            if rest:
                yield rest

    def _decoded(self, text: io.TextIOWrapper) -> str:
        try:
            block = text.read(_BLOCK)
            if "\0" not in block:
                return block.replace("\ufeff", "")
        except UnicodeError:
            pass
        raise undecodable(self, text.encoding)


class _Metered(io.RawIOBase):
    """A stream that refuses to give more than the stored bytes read so far may unpack to."""

    def __init__(self, stream: IO[bytes], stored: IO[bytes], file: File) -> None:
        self.stream, self.stored, self.file, self.total = stream, stored, file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.total += len(data)
        check_unpacked(self.file, min(self.file.size, self.stored.tell()), self.total)
        buffer[: len(data)] = data
        return len(data)


def check_unpacked(name: object, stored: int, unpacked: int) -> None:
    if unpacked > max(MAX_UNPACKED, MAX_RATIO * stored):
        raise CocoError(
            f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB and over {MAX_RATIO} times its size, "
            "which is the limit. If you trust it, unpack it yourself."
        )


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise CocoError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None


def undecodable(file: File, encoding: str) -> CocoError:
    return CocoError(
        f"{file} is not {encoding} text. Save it as UTF-8, or choose its encoding, such as cp1252."
    )


def list_files(path: Path, stack: ExitStack) -> list[File]:
    """The visible files at or under `path`, or named `path.*` as Moses has it. Zips stay open on `stack`."""
    paths = _walk(path) if os.path.isdir(path) else [path]
    if not os.path.exists(path):
        paths = [Path(name) for name in glob(f"{escape(str(path))}.*")]
    # Beside other files, a zip is more likely their backup than a part of the corpus.
    unzip = all(found.suffix.lower() == ".zip" or COMPANION.fullmatch(found.name) for found in paths)
    files = []
    for found in filter(Path.is_file, paths):
        files += _members(found, stack) if unzip and found.suffix.lower() == ".zip" else [File.at(found)]
        _check_count(path, len(files))
    return sorted(files, key=lambda file: file.path.parts)


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _walk(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _hidden(name)]
        paths += [Path(parent, name) for name in names if not _hidden(name)]
        _check_count(folder, len(paths))
    return paths


def _check_count(path: Path, count: int) -> None:
    if count > MAX_FILES:
        raise CocoError(f"{path} holds over {MAX_FILES:,} files, which is the limit.")


def _members(path: Path, stack: ExitStack) -> list[File]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (OSError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise CocoError(f"Could not read {path}: {error}.") from error
    members = archive.infolist()
    _check_count(path, len(members))
    check_unpacked(path, path.stat().st_size, sum(member.file_size for member in members))

    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:
            raise OSError("it has a password or an unusual compression, so unpack it yourself") from error

    return [
        File(path / member.filename.lstrip("/"), member.compress_size, partial(open_member, member))
        for member in members
        if not member.is_dir() and not any(map(_hidden, PurePath(member.filename).parts))
    ]
