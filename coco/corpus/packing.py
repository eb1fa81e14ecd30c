"""The sentences of a large corpus, compressed in memory. Training needs only its tokens."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

_BLOCK = 2048  # sentences that are compressed together
_SCHEMA = pa.schema({"text": pa.large_string()})


@dataclass(frozen=True, eq=False)
class Packed:
    blocks: list[bytes]  # each an Arrow stream
    size: int  # in bytes, unpacked

    def __call__(self) -> pa.Array:
        return self._unpack(self.blocks)

    def take(self, rows: np.ndarray) -> pa.Array:
        """The sentences at `rows`. Only their blocks are unpacked."""
        needed = np.bincount(rows // _BLOCK, minlength=1) > 0
        text = self._unpack([self.blocks[block] for block in np.flatnonzero(needed)])
        return text.take((np.cumsum(needed) - 1)[rows // _BLOCK] * _BLOCK + rows % _BLOCK)

    def _unpack(self, blocks: list[bytes]) -> pa.Array:
        options = pa.ipc.IpcReadOptions(use_threads=False)
        texts = [pa.ipc.open_stream(block, options=options).read_next_batch()["text"] for block in blocks]
        return pa.chunked_array(texts, pa.large_string()).combine_chunks()


def pack(text: pa.Array) -> Packed:
    options, blocks = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False), []
    for start in range(0, len(text), _BLOCK):
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, _SCHEMA, options=options) as writer:
            writer.write_batch(pa.record_batch([text[start : start + _BLOCK]], schema=_SCHEMA))
        blocks.append(sink.getvalue().to_pybytes())
    return Packed(blocks, text.nbytes)
