"""Vectors for other tools: gensim, word2vec files and the TensorFlow Embedding Projector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coco.corpus.languages import language_name
from coco.plumbing.atomic import new_file, new_folder
from coco.plumbing.errors import require_at_least
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.trained import Editions, Trained
from coco.space.vectors import WordVectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

PROJECTOR_CONFIG = "projector_config.pbtxt"
_ROWS = 256  # written as text at a time
_SPACES = {ord(mark): f"%{ord(mark):02X}" for mark in "% \t\n\r\v\f"}


def keys(edition: str, word_vectors: WordVectors) -> list[str]:
    """`edition:word`. The word2vec format ends a key at a space, so white space and % are percent-encoded."""
    return [f"{edition}:{word}".translate(_SPACES) for word in word_vectors.words]


def keyed_vectors(by_edition: Mapping[str, WordVectors]) -> KeyedVectors:
    from gensim.models import KeyedVectors

    rows = np.concatenate([word_vectors.vectors() for word_vectors in by_edition.values()])
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors(
        [key for name, word_vectors in by_edition.items() for key in keys(name, word_vectors)], rows
    )
    vectors.expandos["count"] = np.concatenate([word_vectors.counts for word_vectors in by_edition.values()])
    return vectors


def write_word2vec(by_edition: Mapping[str, WordVectors], path: str | Path, binary: bool) -> None:
    """Write an edition at a time, so that a space larger than memory can be exported."""
    with new_file(path) as new, open(new, "wb") as file:
        dimensions = next(iter(by_edition.values())).centre.size
        file.write(f"{sum(map(len, by_edition.values()))} {dimensions}\n".encode())
        for name, word_vectors in track(by_edition.items(), "Exporting"):
            vectors = word_vectors.vectors().astype("<f4")
            rows = (row.tobytes() for row in vectors) if binary else _as_text(vectors, " ")
            file.writelines(
                b"%s %s\n" % (key.encode(), row)
                for key, row in zip(keys(name, word_vectors), rows, strict=True)
            )


def write_projector(by_edition: Mapping[str, WordVectors], folder: str | Path, words: int) -> None:
    """Write vectors.tsv and metadata.tsv, for the commonest `words` of each edition."""
    with new_folder(folder, PROJECTOR_CONFIG) as new:
        with open(new / "vectors.tsv", "wb") as vectors, open(new / "metadata.tsv", "wb") as metadata:
            metadata.write(b"word\tedition\tlanguage\tcount\n")
            for name, word_vectors in track(by_edition.items(), "Exporting"):
                vectors.writelines(row + b"\n" for row in _as_text(word_vectors.vectors(slice(words)), "\t"))
                for word, count in zip(word_vectors.words[:words], word_vectors.counts, strict=False):
                    # The Projector knows no quoting, so a cell cannot hold a tab or a line break.
                    cells = (" ".join(str(cell).split()) for cell in (word, name, language_name(name), count))
                    metadata.write("\t".join(cells).encode() + b"\n")
        config = 'embeddings {\n  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n'
        (new / PROJECTOR_CONFIG).write_text(config, encoding="utf-8")


def _as_text(vectors: np.ndarray, separator: str) -> Iterator[bytes]:
    """Each row's numbers, to six places. Arrow prints decimals several times faster than floats."""

    def lines(block: np.ndarray) -> list[bytes]:
        millionths = pa.array(np.rint(block.ravel().astype(float) * 1e6).astype(np.int32))
        numbers = millionths.cast(pa.decimal128(10)).view(pa.decimal128(10, 6)).cast(pa.string())
        rows = pa.ListArray.from_arrays(np.arange(len(block) + 1, dtype=np.int32) * block.shape[1], numbers)
        return pc.binary_join(rows, separator).cast(pa.binary()).to_pylist()

    blocks = (vectors[start : start + _ROWS] for start in range(0, len(vectors), _ROWS))
    return chain.from_iterable(thread_map(lines, blocks))


def to_gensim(space: Trained, editions: Editions = None) -> KeyedVectors:
    """The vectors as gensim's `KeyedVectors`, under keys such as `eng-kjv:water`."""
    return keyed_vectors(_chosen(space, editions))


def export_word2vec(
    space: Trained, path: str | Path, editions: Editions = None, binary: bool = False
) -> None:
    """Write the vectors in word2vec's text or binary format, under the keys of `to_gensim`."""
    write_word2vec(_chosen(space, editions), path, binary)


def export_projector(
    space: Trained, folder: str | Path, editions: Editions = None, words: int = 1000
) -> None:
    """Write the commonest `words` of each edition for the TensorFlow Embedding Projector."""
    require_at_least(1, words=words)
    write_projector(_chosen(space, editions), folder, words)


def _chosen(space: Trained, editions: Editions) -> Mapping[str, WordVectors]:
    return (
        space.by_edition
        if editions is None
        else {name: space.by_edition[name] for name in space.others("", editions)}
    )
