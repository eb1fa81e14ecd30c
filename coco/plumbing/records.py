"""Records, which are named arrays and tables, in the files of a store.

The arrays that share a name follow one another in an .npy file, and the tables are the row groups of a
Parquet file. Files that were written together share a number: `vectors.1.npy`, `words.1.parquet`.
"""

import ctypes
import io
import math
import mmap
import os
import re
import sys
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coco.plumbing.errors import CocoError

# An array is at [file, first byte, dtype, shape, CRC-32], and a table at [file, row group].
Places = dict[str, list[Any]]

_HEADER = 128  # bytes of an .npy file
_mapped: weakref.WeakValueDictionary[int, np.ndarray] = weakref.WeakValueDictionary()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame `path` for whatever goes wrong in the block."""
    try:
        yield
    except CocoError:
        raise
    except FileNotFoundError as error:
        raise CocoError(f"{path} is missing. Restore it, or train again.") from error
    except PermissionError as error:
        raise CocoError(f"Could not read {path}: {error.strerror}.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise CocoError(f"{path} is damaged. Restore it, or train again.") from error


class Reader:
    """A folder's files, mapped into memory. They stay readable if the folder changes."""

    def __init__(self, folder: Path, sizes: Mapping[str, int]) -> None:
        self.folder = folder
        self.memo: dict[object, Any] = {}  # whatever has been read, until `close`
        self._lock = threading.Lock()
        self._contents: dict[str, np.ndarray] = {}
        self._stats: dict[str, os.stat_result] = {}
        for name, size in sizes.items():
            # Arrow's mappings, unlike Python's, keep no file descriptor, and a long run has thousands.
            with reading(folder / name), pa.memory_map(str(folder / Path(name).name)) as file:
                self._stats[name] = os.fstat(file.fileno())
                self._contents[name] = content = np.frombuffer(file.read_buffer(), np.uint8)
                content.flags.writeable = False
                _mapped[id(content)] = content
                if len(content) != size:
                    raise ValueError("wrong size")

    def content(self, name: str) -> np.ndarray:
        if not self._contents:
            raise CocoError(f"{self.folder} has been closed. Load it again.")
        return self._contents[name]

    def read(self, place: list[Any]) -> np.ndarray | pa.Table:
        """The array or table at `place`, once its checksum has been verified."""
        if len(place) > 2 and (array := self.memo.get((*place[:3], *place[3]))) is not None:
            return array
        with reading(self.folder / place[0]):
            return self._table(*place) if len(place) == 2 else self._array(*place)

    def _table(self, name: str, group: int) -> pa.Table:
        with self._lock:
            if name not in self.memo:
                source = pa.BufferReader(pa.py_buffer(self.content(name)))
                self.memo[name] = pq.ParquetFile(source, page_checksum_verification=True)
            return self.memo[name].read_row_group(group, use_threads=False)

    def _array(self, name: str, start: int, dtype: str, shape: list[int], checksum: int | None) -> np.ndarray:
        array = self.content(name)[start : start + math.prod(shape) * np.dtype(dtype).itemsize]
        if checksum is not None and zlib.crc32(array.data) != checksum:
            raise ValueError("wrong checksum")
        let_go(array)
        return self.memo.setdefault((name, start, dtype, *shape), array.view(dtype).reshape(shape))

    def span(self, name: str, first: int, end: int) -> list[Any]:
        """The place of some rows of an .npy file. It has no checksum."""
        with reading(self.folder / name):
            header = io.BytesIO(self.content(name)[:_HEADER].tobytes())
            np.lib.format.read_magic(header)
            (_, *row), _, dtype = np.lib.format.read_array_header_1_0(header)
        start = header.tell() + first * math.prod(row) * dtype.itemsize
        return [name, start, dtype.str, [end - first, *row], None]

    def still_at(self, name: str, folder: Path) -> bool:
        """Whether `folder` holds the very file that was opened under this name."""
        return (folder / name).exists() and os.path.samestat((folder / name).stat(), self._stats[name])

    def close(self) -> None:
        """Let go of the files. Each stays mapped only while someone holds an array from it."""
        self.memo.clear()
        self._contents.clear()


class Record(Mapping[str, Any]):
    """Saved arrays and tables by name. Each is checked when it is first asked for."""

    def __init__(self, reader: Reader, places: Places, reusable: bool = True) -> None:
        self.reader, self.places = reader, places
        self.reusable = reusable  # whether a save may take over its files as they are

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """Another machine cannot read these files, so it gets the values."""
        return dict, (dict(self),)

    def __getitem__(self, name: str) -> Any:
        return self.reader.read(self.places[name])

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    def path(self, name: str) -> Path:
        return self.reader.folder / self.places[name][0]


class Writer:
    """Writes records to the scratch folder `new`, under file names that `target` does not use yet."""

    def __init__(self, new: Path, target: Path) -> None:
        self.new, self.target = new, target
        numbers = (re.search(r"\.(\d+)\.(npy|parquet)$", path.name) for path in target.iterdir())
        self._number = 1 + max((int(found[1]) for found in numbers if found), default=0)
        self._open = ExitStack()
        self._tables: dict[str, tuple[pq.ParquetWriter, Iterator[int]]] = {}
        self._arrays: dict[str, list[tuple[str, tuple[int, ...]]]] = {}
        self._parts: dict[tuple[Reader, str], int] = {}  # the new number of each part that is copied
        self._copies: dict[tuple[Reader, str], str] = {}

    def write(self, values: Mapping[str, Any], prefix: str = "") -> Places:
        """Add a record and say where it is. One that is saved already is only referred to, or copied."""
        if isinstance(values, Record) and values.reusable:
            return {name: [self._reuse(values.reader, at[0]), *at[1:]] for name, at in values.places.items()}
        places = {}
        for name, value in values.items():
            stem = re.sub(r"[^a-z]+", "_", f"{prefix}{name}".lower())[:60]
            add = self._add_table if isinstance(value, pa.Table) else self._add_array
            places[name] = add(f"{stem}.{self._number}", value)
        return places

    def _add_table(self, stem: str, table: pa.Table) -> list[Any]:
        name = f"{stem}.parquet"
        if name not in self._tables:
            options = {"compression": "zstd", "write_page_checksum": True, "write_statistics": False}
            file = pq.ParquetWriter(self.new / name, table.schema, **options)
            self._tables[name] = self._open.enter_context(file), count()
        file, groups = self._tables[name]
        file.write_table(table.cast(file.schema), row_group_size=max(len(table), 1))
        return [name, next(groups)]

    def _add_array(self, stem: str, value: np.ndarray) -> list[Any]:
        name, array = f"{stem}.npy", np.asarray(value)
        if array.dtype.kind in "OV":
            raise TypeError(f"{stem} holds objects or fields, which cannot be saved.")
        content = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        with open(self.new / name, "ab") as file:
            file.write(bytes(-file.tell() % array.dtype.alignment if file.tell() else _HEADER))
            place = [name, file.tell(), array.dtype.str, list(array.shape), zlib.crc32(content)]
            file.write(content)
        self._arrays.setdefault(name, []).append((array.dtype.str, array.shape or (1,)))
        let_go(array)
        return place

    def _reuse(self, reader: Reader, name: str) -> str:
        if (reader, name) not in self._copies:
            copy = name
            if not reader.still_at(name, self.target):
                stem, part, suffix = name.split(".")
                number = self._parts.setdefault((reader, part), self._number + len(self._parts) + 1)
                copy = f"{stem}.{number}.{suffix}"
                content = reader.content(name)
                with open(self.new / copy, "wb") as file:
                    for start in range(0, len(content), 2**26):
                        file.write(content[start : start + 2**26].data)
                        let_go(content[start : start + 2**26])
            self._copies[reader, name] = copy
        return self._copies[reader, name]

    def finish(self) -> dict[str, int]:
        """Complete the files, and give the size of each that the records need."""
        self.close()
        for name, arrays in self._arrays.items():
            with open(self.new / name, "r+b") as file:
                (dtype, row), *unlike = {(dtype, shape[1:]) for dtype, shape in arrays}
                shape = (sum(shape[0] for _, shape in arrays), *row)
                if unlike or len(row) > 2:  # arrays that do not stack are described as bytes
                    dtype, shape = "|u1", (os.fstat(file.fileno()).st_size - _HEADER,)
                header = {"descr": dtype, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(file, header)
        stayed = (self.target / name for name in self._copies.values() if not (self.new / name).exists())
        return {path.name: path.stat().st_size for path in sorted([*self.new.iterdir(), *stayed])}

    def close(self) -> None:
        self._open.close()


def let_go(array: np.ndarray) -> None:
    """Give up the pages of an array that a `Reader` mapped, so that a save never holds a whole space."""
    if sys.platform == "linux" and id(array.base) in _mapped and array.flags.c_contiguous and array.size:
        slack = array.ctypes.data % mmap.PAGESIZE
        start, size = ctypes.c_void_p(array.ctypes.data - slack), ctypes.c_size_t(array.nbytes + slack)
        ctypes.CDLL(None).madvise(start, size, mmap.MADV_DONTNEED)
