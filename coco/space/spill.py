"""Tables too large for memory, kept in a scratch file until the space is saved."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import psutil

from coco.errors import CocoError
from coco.paths import home
from coco.space.table import Table

_SHARE = 0.15  # of the machine's memory that finished tables may take


def collect(tables: Iterable[Table], size: int) -> list[Table]:
    """The tables as a list. If their `size` in bytes is large, each goes to disk as soon as it arrives."""
    if size <= _SHARE * psutil.virtual_memory().total:
        return list(tables)
    home().mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(home()).free) < size:
        raise CocoError(
            f"Training needs {size / 1e9:.1f} GB in {home()}, which has {free / 1e9:.1f} GB free. "
            "Use fewer editions or dimensions, or set COCO_HOME to a larger disk."
        )
    with tempfile.TemporaryFile(dir=home()) as file:

        def put(array: np.ndarray) -> tuple[tuple[int, ...], np.dtype, int]:
            start = file.tell()
            file.write(array.tobytes() + bytes(-array.nbytes % 64))
            return array.shape, array.dtype, start

        places = [
            (
                replace(table, codes=np.empty(0), extras={}),
                put(table.codes),
                {name: put(array) for name, array in table.extras.items()},
            )
            for table in tables
        ]
        file.flush()
        content = np.memmap(file, mode="r")  # the mapping keeps the nameless file alive

    def get(shape: tuple[int, ...], dtype: np.dtype, start: int) -> np.ndarray:
        return np.ndarray(shape, dtype, content, start)

    return [
        replace(table, codes=get(*codes), extras={name: get(*place) for name, place in extras.items()})
        for table, codes, extras in places
    ]
