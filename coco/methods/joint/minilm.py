"""all-MiniLM-L6-v2, a small English sentence encoder (Apache-2.0), in 8-bit ONNX form."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map
from coco.space.vectors import unit

MINILM = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DIMENSIONS = 384
_BATCH = 1024  # word pieces


class Unreachable(CocoError):
    """The model is not on this machine, and could not be fetched."""


def _file(name: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # in a notebook, about a missing progress widget
        from huggingface_hub import hf_hub_download
    try:
        return hf_hub_download(MINILM, name, revision=_REVISION)
    except Exception as error:  # the hub's errors share no base class
        raise Unreachable(f"Could not download {MINILM} from Hugging Face. Check the connection.") from error


def minilm_vocabulary() -> list[str]:
    """The model's word pieces, roughly from the commonest down."""
    return list(json.loads(Path(_file("tokenizer.json")).read_bytes())["model"]["vocab"])


def minilm(texts: Sequence[str], label: str) -> np.ndarray:
    """A unit row for each text, of which the first 128 word pieces are read."""
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        _file("onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"]
    )
    tokenizer = Tokenizer.from_file(_file("tokenizer.json")).compile()
    pieces = [
        [piece for piece in tokenizer.encode(text).ids if piece][:128] for text in texts
    ]  # 0 is padding
    lengths = np.array([len(ids) for ids in pieces])
    batches = []
    for length in np.unique(lengths):  # texts of one length need no padding
        rows = np.flatnonzero(lengths == length)
        batches += np.array_split(rows, -(-len(rows) * length // _BATCH))

    def encode(rows: np.ndarray) -> np.ndarray:
        ids = np.array([pieces[row] for row in rows], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(session.run(None, feed)[0].mean(axis=1))

    vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
    for rows, encoded in zip(batches, thread_map(encode, batches, label), strict=True):
        vectors[rows] = encoded
    return vectors
