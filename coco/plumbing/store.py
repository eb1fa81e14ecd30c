"""The files of a saved space: arrays and tables that hold many editions, one after another.

Files that were written together form a part, and share its number: `vectors.1.npy`, `words.1.parquet`.
"""

import mmap
import os
import re
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coco.plumbing.errors import CocoError

FILE_NAME = re.compile(r"([a-z_]+)\.(\d+)\.(npy|parquet)")


class Writer:
    """Appends to the files of a new part."""

    def __init__(self, folder: Path, part: int, files: ExitStack) -> None:
        self.folder, self.part, self.files = folder, part, files
        self.tables: dict[str, pq.ParquetWriter] = {}
        self.lengths: dict[str, int] = {}

    def rows(self, name: str, table: pa.Table) -> None:
        """Append one row group to the table `name`."""
        if name not in self.tables:
            path = self.folder / f"{name}.{self.part}.parquet"
            options = {"compression": "zstd", "write_page_checksum": True, "write_statistics": False}
            self.tables[name] = self.files.enter_context(pq.ParquetWriter(path, table.schema, **options))
        self.tables[name].write_table(table, row_group_size=max(len(table), 1))

    def arrays(self, arrays: Mapping[str, np.ndarray]) -> dict[str, tuple[int, int]]:
        """Append rows to each named array, whose header leaves room to grow, and say where they are."""
        spans = {}
        for name, array in arrays.items():
            start = self.lengths.get(name, 0)
            self.lengths[name] = end = start + len(array)
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": (end, *array.shape[1:])}
            with open(self.folder / f"{name}.{self.part}.npy", "r+b" if start else "wb") as file:
                np.lib.format.write_array_header_1_0(file, header)
                file.seek(0, os.SEEK_END)
                file.write(np.ascontiguousarray(array).data)
            _let_go(array)
            spans[name] = start, end
        return spans


def _let_go(array: np.ndarray) -> None:
    """Give up the pages of an array that is mapped from a file, so that a save never holds a whole space."""
    source: Any = array
    while isinstance(source, np.ndarray):
        source = source.base
    mapped = isinstance(source, mmap.mmap) and not array.flags.writeable and array.flags.c_contiguous
    if mapped and array.size and hasattr(mmap, "MADV_DONTNEED"):
        start = array.ctypes.data - np.frombuffer(source, np.uint8).ctypes.data
        slack = start % mmap.PAGESIZE
        source.madvise(mmap.MADV_DONTNEED, start - slack, array.nbytes + slack)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame `path` for whatever goes wrong in the block."""
    try:
        yield
    except CocoError:
        raise
    except FileNotFoundError as error:
        raise CocoError(f"{path} is missing. Restore it, or train the space again.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise CocoError(f"{path} is damaged. Restore it, or train the space again.") from error


class Reader:
    """The open files of a saved space, by name and part. They stay readable if the folder changes."""

    def __init__(self, folder: Path, sizes: Mapping[str, int]) -> None:
        self.lock = threading.Lock()
        self.paths: dict[tuple[str, int], Path] = {}
        self.stats: dict[Path, os.stat_result] = {}
        self.files: dict[tuple[str, int], Any] = {}
        for file_name, size in sizes.items():
            (name, part, kind), path = FILE_NAME.fullmatch(file_name).groups(), folder / file_name  # type: ignore[union-attr]
            with reading(path):
                self.paths[name, int(part)], self.stats[path] = path, path.stat()
                if self.stats[path].st_size != size:
                    raise ValueError("wrong size")
                if kind == "npy":
                    self.files[name, int(part)] = np.asarray(np.lib.format.open_memmap(path, "r"))
                else:
                    self.files[name, int(part)] = pq.ParquetFile(path, page_checksum_verification=True)

    def rows(self, name: str, part: int, group: int = 0) -> pa.Table:
        with self.lock, reading(self.paths[name, part]):
            return self.files[name, part].read_row_group(group, use_threads=False)

    def arrays(self, spans: Mapping[str, tuple[int, int]], part: int) -> dict[str, np.ndarray]:
        return {name: self.files[name, part][start:end] for name, (start, end) in spans.items()}

    def intact(self) -> bool:
        """Whether the folder still holds the very files that were opened."""
        return all(path.exists() and os.path.samestat(path.stat(), then) for path, then in self.stats.items())

    def copy(self, folder: Path, shift: int, moving: bool) -> None:
        """Put the files in `folder`, their parts numbered `shift` higher. If `moving`, links will do."""
        for (name, part), path in self.paths.items():
            copy = folder / f"{name}.{part + shift}{path.suffix}"
            if moving:
                with suppress(OSError):  # some file systems have no links
                    os.link(path, copy)
            if not copy.exists():
                shutil.copyfile(path, copy)
