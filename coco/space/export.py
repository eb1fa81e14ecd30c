"""Vectors for other tools: gensim, word2vec files and the TensorFlow Embedding Projector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coco.corpus.languages import language_name
from coco.plumbing.atomic import new_file, new_folder
from coco.plumbing.errors import require_at_least
from coco.plumbing.progress import track
from coco.space.trained import Editions, Trained
from coco.space.vectors import WordVectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

PROJECTOR_CONFIG = "projector_config.pbtxt"
_ROWS = 256  # written as text at a time
_SPACES = {ord(mark): f"%{ord(mark):02X}" for mark in "% \t\n\r\v\f"}


def keys(edition: str, table: WordVectors) -> list[str]:
    """`edition:word`. The word2vec format ends a key at a space, so white space and % are percent-encoded."""
    return [f"{edition}:{word}".translate(_SPACES) for word in table.words]


def keyed_vectors(tables: Mapping[str, WordVectors]) -> KeyedVectors:
    from gensim.models import KeyedVectors

    rows = np.concatenate([table.vectors() for table in tables.values()])
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors([key for name, table in tables.items() for key in keys(name, table)], rows)
    vectors.expandos["count"] = np.concatenate([table.counts for table in tables.values()])
    return vectors


def write_word2vec(tables: Mapping[str, WordVectors], path: str | Path, binary: bool) -> None:
    """Write an edition at a time, so that a space larger than memory can be exported."""
    with new_file(path) as new, open(new, "wb") as file:
        dimensions = next(iter(tables.values())).codes.shape[1]
        file.write(f"{sum(map(len, tables.values()))} {dimensions}\n".encode())
        for name, table in track(tables.items(), "Exporting"):
            vectors = table.vectors().astype("<f4")
            rows = (row.tobytes() for row in vectors) if binary else _as_text(vectors, " ")
            file.writelines(
                b"%s %s\n" % (key.encode(), row) for key, row in zip(keys(name, table), rows, strict=True)
            )


def write_projector(tables: Mapping[str, WordVectors], folder: str | Path, words: int) -> None:
    """Write vectors.tsv and metadata.tsv, for the commonest `words` of each edition."""
    with new_folder(folder, PROJECTOR_CONFIG) as new:
        with open(new / "vectors.tsv", "wb") as vectors, open(new / "metadata.tsv", "wb") as metadata:
            metadata.write(b"word\tedition\tlanguage\tcount\n")
            for name, table in track(tables.items(), "Exporting"):
                vectors.writelines(row + b"\n" for row in _as_text(table.vectors(slice(words)), "\t"))
                for word, count in zip(table.words[:words], table.counts, strict=False):
                    # The Projector knows no quoting, so a cell cannot hold a tab or a line break.
                    cells = (" ".join(str(cell).split()) for cell in (word, name, language_name(name), count))
                    metadata.write("\t".join(cells).encode() + b"\n")
        config = 'embeddings {\n  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n'
        (new / PROJECTOR_CONFIG).write_text(config, encoding="utf-8")


@cache
def _digits() -> tuple[np.ndarray, np.ndarray]:
    """The texts "0.00" to "1.00", and "0000" to "9999"."""
    heads = np.array([f"{number / 100:.2f}" for number in range(101)], "S4")
    return heads, np.array([f"{number:04}" for number in range(10_000)], "S4")


def _as_text(vectors: np.ndarray, separator: str) -> Iterator[bytes]:
    """Each row of numbers from -1 to 1, as "%.6f" writes them, but from tables of digits."""
    heads, tails = _digits()
    for start in range(0, len(vectors), _ROWS):
        block = vectors[start : start + _ROWS]
        head, tail = np.divmod(np.rint(np.abs(block, dtype=float) * 1e6).astype(np.int32), 10_000)
        cells = np.empty(block.shape, [("sign", "u1"), ("head", "S4"), ("tail", "S4"), ("gap", "u1")])
        cells["sign"], cells["gap"] = np.signbit(block) * np.uint8(ord("-")), ord(separator)
        cells["head"], cells["tail"] = heads.take(head), tails.take(tail)
        yield from (row.tobytes()[:-1].translate(None, b"\0") for row in cells)


def to_gensim(space: Trained, editions: Editions = None) -> KeyedVectors:
    """The vectors as gensim's `KeyedVectors`, under keys such as `eng-kjv:water`."""
    return keyed_vectors(_tables(space, editions))


def export_word2vec(
    space: Trained, path: str | Path, editions: Editions = None, binary: bool = False
) -> None:
    """Write the vectors in word2vec's text or binary format, under the keys of `to_gensim`."""
    write_word2vec(_tables(space, editions), path, binary)


def export_projector(
    space: Trained, folder: str | Path, editions: Editions = None, words: int = 1000
) -> None:
    """Write the commonest `words` of each edition for the TensorFlow Embedding Projector."""
    require_at_least(1, words=words)
    write_projector(_tables(space, editions), folder, words)


def _tables(space: Trained, editions: Editions) -> Mapping[str, WordVectors]:
    return (
        space.by_edition
        if editions is None
        else {name: space.by_edition[name] for name in space.others("", editions)}
    )
