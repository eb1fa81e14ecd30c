"""Pretrained word vectors: word2vec, GloVe and fastText files, gensim-data names, and MiniLM."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import compress, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from coco.corpus.edition import Edition
from coco.corpus.formats.files import MAX_LINE, File, list_files
from coco.methods.joint.minilm import minilm, minilm_vocabulary
from coco.plumbing.errors import CocoError

_GENSIM_DATA = ("glove-", "word2vec-", "fasttext-")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_MOST_DIMENSIONS = 10_000


def is_minilm(origin: Any) -> bool:
    return isinstance(origin, str) and origin == "minilm" and not Path(origin).is_file()


def origin_name(origin: Any) -> str:
    """What a space's settings call the vectors."""
    return Path(origin).name if isinstance(origin, str | Path) else "given"


def edition_vectors(found: Mapping[str, np.ndarray], name: str, edition: Edition, size: int) -> np.ndarray:
    """A row for each of the edition's `size` commonest words; zeros for one that `found` lacks."""
    words = edition.words[:size]
    known = np.array([word in found and found[word].any() for word in words])
    share = edition.counts[:size][known].sum() / len(edition.tokens)
    if share < 0.2:
        raise CocoError(
            f"The pretrained vectors cover {share:.0%} of the text of {name}. "
            "Give vectors for its language or, for joint-aux, name their edition as `hub`."
        )
    vectors = np.zeros((size, len(next(iter(found.values())))), np.float32)
    vectors[known] = [found[word] for word in compress(words, known)]
    return vectors


def pretrained_vectors(origin: Any, words: Sequence[str], more: int = 0) -> dict[str, np.ndarray]:
    """The vectors that `origin` has for `words`, and for its own first `more` words.

    It is a file, a gensim-data name, "minilm", or anything that maps words to vectors, as KeyedVectors does.
    """
    if not isinstance(origin, str | Path):
        if not hasattr(origin, "__getitem__") or isinstance(origin, Sequence | np.ndarray):
            raise CocoError("vectors is a file, a name, or a mapping from words to vectors.")
        own = origin if isinstance(origin, Mapping) else getattr(origin, "index_to_key", ())
        wanted = [*words, *(word for word in islice(own, more) if isinstance(word, str))]
        found = {word: np.asarray(origin[word], np.float32) for word in wanted if word in origin}
    elif is_minilm(origin):
        found = _minilm_words(words, more)
    elif Path(origin).expanduser().exists():
        found = _read_file(Path(origin).expanduser(), words, more)
    elif str(origin).startswith(_GENSIM_DATA) and not Path(origin).suffix:
        found = _read_file(_gensim_data(str(origin)), words, more)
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


def _read_file(path: Path, words: Sequence[str], more: int) -> dict[str, np.ndarray]:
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
                return _fasttext_model(path, words, more)
            for rank, (key, numbers) in enumerate(_entries(files[0], head)):
                word = key.decode("utf-8-sig", "replace")
                if rank < more:
                    wanted.add(word.lower())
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


def _fasttext_model(path: Path, words: Sequence[str], more: int) -> dict[str, np.ndarray]:
    """A fastText .bin model, whose n-grams give every word a vector."""
    from gensim.models.fasttext import load_facebook_vectors

    try:
        vectors = load_facebook_vectors(str(path))
    except (struct.error, NotImplementedError) as error:
        raise ValueError("not an unsupervised fastText model") from error
    return {word: vectors[word] for word in (*words, *vectors.index_to_key[:more]) if word in vectors}


def _minilm_words(words: Sequence[str], more: int) -> dict[str, np.ndarray]:
    """Each word as a sentence of its own, less the direction that all of `words` share."""
    own = islice((word for word in minilm_vocabulary() if word.isascii() and word.isalpha()), more)
    wanted = list(dict.fromkeys([*words, *own]))
    vectors = minilm(wanted, "MiniLM reads words")
    return dict(zip(wanted, vectors - vectors[: len(words)].mean(axis=0), strict=True))
