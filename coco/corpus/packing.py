"""The sentences of a large corpus, compressed in memory. Training needs only its tokens."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

_BLOCK = 2048  # sentences that are compressed together


@dataclass(frozen=True, eq=False)
class Packed:
    data: bytes  # an Arrow file. In many small pieces, it would pin the freed memory between them
    size: int  # in bytes, unpacked

    def __call__(self) -> pa.Array:
        return self._unpack()

    def take(self, rows: np.ndarray) -> pa.Array:
        """The sentences at `rows`. Only their blocks are unpacked."""
        needed = np.bincount(rows // _BLOCK, minlength=1) > 0
        text = self._unpack(np.flatnonzero(needed).tolist())
        return text.take((np.cumsum(needed) - 1)[rows // _BLOCK] * _BLOCK + rows % _BLOCK)

    def _unpack(self, blocks: list[int] | None = None) -> pa.Array:
        file = pa.ipc.open_file(self.data, options=pa.ipc.IpcReadOptions(use_threads=False))
        chosen = range(file.num_record_batches) if blocks is None else blocks
        return pa.chunked_array(
            [file.get_batch(block)[0] for block in chosen], file.schema[0].type
        ).combine_chunks()


def pack(text: pa.Array) -> Packed:
    table, sink = pa.table({"text": text}), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_file(sink, table.schema, options=options) as writer:
        writer.write_table(table, _BLOCK)
    return Packed(sink.getvalue().to_pybytes(), text.nbytes)
