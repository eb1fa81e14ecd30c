"""The sentences of a large corpus, compressed and put aside. Training needs only its tokens."""

import weakref
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock

import numpy as np
import pyarrow as pa

from coco.plumbing.atomic import writing

_BLOCK = 2048  # sentences that are compressed together
_IN_MEMORY = 20_000_000  # bytes; more go to a temporary file


class Packed:
    """An Arrow file of `size` bytes of text."""

    def __init__(self, data: bytes, size: int) -> None:
        self.size, self.held = size, len(data) if len(data) <= _IN_MEMORY else 0
        self._file, self._lock = SpooledTemporaryFile(_IN_MEMORY), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        with writing(Path(gettempdir())):
            self._file.write(data)
            self._file.flush()

    def __reduce__(self) -> tuple[type["Packed"], tuple[bytes, int]]:
        with self._lock:
            self._file.seek(0)
            return Packed, (self._file.read(), self.size)

    def __call__(self) -> pa.Array:
        return self._unpack()

    def take(self, rows: np.ndarray) -> pa.Array:
        """The sentences at `rows`. Only their blocks are unpacked."""
        needed = np.bincount(rows // _BLOCK, minlength=1) > 0
        text = self._unpack(np.flatnonzero(needed).tolist())
        return text.take((np.cumsum(needed) - 1)[rows // _BLOCK] * _BLOCK + rows % _BLOCK)

    def _unpack(self, blocks: list[int] | None = None) -> pa.Array:
        with self._lock:
            file = pa.ipc.open_file(self._file, options=pa.ipc.IpcReadOptions(use_threads=False))
            chosen = range(file.num_record_batches) if blocks is None else blocks
            pieces = [file.get_batch(block)[0] for block in chosen]
        return pa.chunked_array(pieces, file.schema[0].type).combine_chunks()


def pack(text: pa.Array) -> Packed:
    table, sink = pa.table({"text": text}), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_file(sink, table.schema, options=options) as writer:
        writer.write_table(table, _BLOCK)
    return Packed(sink.getvalue().to_pybytes(), text.nbytes)
