"""Pretrained word vectors: word2vec, GloVe and fastText files, gensim-data names, and MiniLM."""

import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np

from coco.corpus.formats.files import MAX_LINE, File, list_files
from coco.plumbing.errors import CocoError
from coco.plumbing.parallel import thread_map
from coco.space.vectors import unit

MINILM = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2 in ONNX form; Apache-2.0
_GENSIM_DATA = ("glove-", "word2vec-", "fasttext-")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_MOST_DIMENSIONS = 10_000


def pretrained_vectors(origin: Any, words: Sequence[str]) -> dict[str, np.ndarray]:
    """The vectors that `origin` has for `words`.

    It is a file, a gensim-data name, "minilm", or anything that maps words to vectors, as KeyedVectors does.
    """
    if not isinstance(origin, str | Path):
        if not hasattr(origin, "__getitem__") or isinstance(origin, Sequence | np.ndarray):
            raise CocoError("vectors is a file, a name, or a mapping from words to vectors.")
        found = {word: np.asarray(origin[word], np.float32) for word in words if word in origin}
    elif Path(origin).expanduser().exists():
        found = _read_file(Path(origin).expanduser(), words)
    elif origin == "minilm":
        found = _minilm(words)
    elif str(origin).startswith(_GENSIM_DATA) and not Path(origin).suffix:
        found = _read_file(_gensim_data(str(origin)), words)
    else:
        raise CocoError(f'There is no file {origin}. Names are "minilm" or, say, "glove-wiki-gigaword-300".')
    shapes = {vector.shape for vector in found.values()}
    if len(shapes) > 1 or not all(
        vector.ndim == 1 and np.isfinite(vector).all() for vector in found.values()
    ):
        raise CocoError("The pretrained vectors must be rows of one length, holding finite numbers.")
    return found


def _gensim_data(name: str) -> Path:
    from gensim import downloader

    try:
        return Path(downloader.load(name, return_path=True))  # only the path: loading would run fetched code
    except Exception as error:  # gensim raises a bare Exception for a wrong checksum
        raise CocoError(f"Could not get {name} from gensim-data: {error}") from error


def _read_file(path: Path, words: Sequence[str]) -> dict[str, np.ndarray]:
    """Stream the file, keeping only `words`. A key in other letter case stands in for one that is missing."""
    wanted, found = set(words), {}
    with ExitStack() as stack:
        files = list_files(path, stack)
        if len(files) != 1:
            raise CocoError(f"{path} holds {len(files)} files. Name one file of vectors.")
        try:
            with files[0].open() as stream:
                head = stream.read(MAX_LINE)
            if head.startswith(_FASTTEXT_MAGIC):
                return _fasttext_model(path, words)
            for key, numbers in _entries(files[0], head):
                word = key.decode("utf-8-sig", "replace")
                if word in wanted or ((word := word.lower()) in wanted and word not in found):
                    raw = isinstance(numbers, bytes)
                    found[word] = np.frombuffer(numbers, "<f4") if raw else np.array(numbers, np.float32)
        except CocoError:
            raise
        except (ValueError, IndexError, AssertionError) as error:
            raise CocoError(f"{path} is not a whole word2vec, GloVe or fastText file.") from error
    return found


def _entries(file: File, head: bytes) -> Iterator[tuple[bytes, Any]]:
    """Each key with its numbers: bytes from a binary file, or a list of fields from a text file."""
    first, second, *_ = [*head.removeprefix(b"\xef\xbb\xbf").split(b"\n", 2), b""]
    fields = first.split()
    header = len(fields) == 2 and all(map(bytes.isdigit, fields))
    size = int(fields[1]) if header else len(fields) - 1
    if not 0 < size <= _MOST_DIMENSIONS or not (header or _ends_in_numbers(first, size)):
        raise ValueError("no vector on the first line")
    with file.open() as stream:
        if header:
            stream.readline()
        if header and not _ends_in_numbers(second, size):
            for _ in range(int(fields[0])):
                key, numbers = _binary_key(stream), stream.read(4 * size)
                if len(numbers) < 4 * size:
                    raise ValueError("cut short")
                yield key, numbers
            return
        rows = 0
        # Keys may hold spaces, so the numbers are counted from the end. Bytes split on ASCII spaces alone.
        for line in filter(bytes.strip, iter(lambda: stream.readline(MAX_LINE), b"")):
            parts, rows = line.rsplit(None, size), rows + 1
            if len(parts) < size:
                raise ValueError("short row")
            yield parts[0] if len(parts) > size else b"", parts[-size:]
        if header and rows < int(fields[0]):
            raise ValueError("cut short")


def _ends_in_numbers(line: bytes, size: int) -> bool:
    try:
        return len([float(field) for field in line.split()[1:][-size:]]) == size
    except ValueError:
        return False


def _binary_key(stream: IO[bytes]) -> bytes:
    key = bytearray()
    while (byte := stream.read(1)) not in (b" ", b""):
        key += byte
    return bytes(key.lstrip(b"\n"))


def _fasttext_model(path: Path, words: Sequence[str]) -> dict[str, np.ndarray]:
    """A fastText .bin model, whose n-grams give every word a vector."""
    from gensim.models.fasttext import load_facebook_vectors

    try:
        vectors = load_facebook_vectors(str(path))
    except (struct.error, NotImplementedError) as error:
        raise ValueError("not an unsupervised fastText model") from error
    return {word: vectors[word] for word in words if word in vectors}


def _minilm(words: Sequence[str]) -> dict[str, np.ndarray]:
    """Each word as a sentence of its own, mean-pooled, less the direction that all words share."""
    try:
        with warnings.catch_warnings(action="ignore"):  # in a notebook, about a missing progress widget
            import onnxruntime
            from huggingface_hub import hf_hub_download
            from tokenizers import Tokenizer
    except ImportError as error:
        raise CocoError(
            'MiniLM needs the minilm extra: run pip install ".[minilm]" in the checkout.'
        ) from error
    try:
        model, vocabulary = (hf_hub_download(MINILM, name) for name in ("onnx/model.onnx", "tokenizer.json"))
    except Exception as error:  # the hub's errors share no base class
        raise CocoError(f"Could not download {MINILM} from Hugging Face. Check the connection.") from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(vocabulary).compile()
    pieces = [[piece for piece in tokenizer.encode(word).ids if piece] for word in words]  # 0 is padding
    lengths = np.array([len(ids) for ids in pieces])
    alike = (np.flatnonzero(lengths == length) for length in np.unique(lengths))  # so no padding is needed
    batches = [rows[start : start + 256] for rows in alike for start in range(0, len(rows), 256)]

    def encode(rows: np.ndarray) -> np.ndarray:
        ids = np.array([pieces[row] for row in rows], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(session.run(None, feed)[0].mean(axis=1))

    vectors = np.concatenate(list(thread_map(encode, batches, "MiniLM")))
    return dict(
        zip((words[row] for row in np.concatenate(batches)), vectors - vectors.mean(axis=0), strict=True)
    )
