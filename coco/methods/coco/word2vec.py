"""gensim's skip-gram: on running text, and on the two-token lines of the paper's recipe."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from gensim.models import Word2Vec
from scipy.sparse import csr_array

from coco.plumbing.progress import track

_CHUNK = 100_000  # lines written at a time
_LONGEST = 999  # tokens; a longer line is cut, since gensim would drop part of it


def window_vectors(
    tokens: np.ndarray,
    offsets: np.ndarray,
    size: int,
    *,
    dimensions: int,
    epochs: int,
    rate: float,
    window: int = 5,
    seed: int = 0,
    workers: int = 1,
) -> np.ndarray:
    """A vector for each token number below `size`, or zeros if it never occurs. Higher ones are passed over.

    Line `i` is `tokens[offsets[i]:offsets[i + 1]]`. Other settings are gensim's defaults. Only with one
    worker does a seed repeat.
    """
    counts = np.bincount(tokens, minlength=size)[:size]
    seen = np.flatnonzero(counts)
    keys = seen.astype(str).tolist()
    model = Word2Vec(
        vector_size=dimensions, window=window, sg=1, min_count=1, seed=seed % 2**32, workers=workers
    )
    model.build_vocab_from_freq(dict(zip(keys, counts[seen].tolist(), strict=True)))
    rates = np.linspace(rate, min(rate, model.min_alpha), epochs + 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.txt"
        _write(tokens, offsets, path)
        for epoch in track(range(epochs), "Training with gensim"):
            model.alpha = model.min_alpha_yet_reached = rates[epoch]  # or gensim warns at each call
            model.train(
                corpus_file=str(path),
                total_words=len(tokens),
                epochs=1,
                start_alpha=rates[epoch],
                end_alpha=rates[epoch + 1],
            )
    vectors = np.zeros((size, dimensions), np.float32)
    vectors[seen] = model.wv[keys]
    return vectors


def _write(tokens: np.ndarray, offsets: np.ndarray, path: Path) -> None:
    cuts = np.arange(0, len(tokens), _LONGEST)
    cuts = cuts[np.diff(offsets)[np.searchsorted(offsets, cuts, "right") - 1] > _LONGEST]
    lines = pa.LargeListArray.from_arrays(np.union1d(offsets, cuts), tokens)
    with path.open("w", encoding="ascii") as file:
        for start in range(0, len(lines), _CHUNK):
            texts = pc.binary_join(lines[start : start + _CHUNK].cast(pa.large_list(pa.string())), " ")
            file.write("\n".join(texts.to_pylist()) + "\n")


def id_lines(matrix: csr_array, seed: int = 0) -> np.ndarray:
    """Shuffled lines (ID, word), each as often as its entry says, rounded up. IDs count on from words."""
    entries = matrix.tocoo()
    lines = np.repeat(np.arange(entries.nnz), np.ceil(entries.data).astype(int))
    np.random.default_rng(seed).shuffle(lines)
    return np.column_stack([matrix.shape[0] + entries.col[lines], entries.row[lines]])


def word2vec(
    matrix: csr_array, *, dimensions: int, epochs: int, rate: float, seed: int = 0, workers: int = 1
) -> np.ndarray:
    """The paper's recipe to the letter: a vector for each row of a words × IDs matrix."""
    tokens = id_lines(matrix, seed).ravel()
    settings = {"dimensions": dimensions, "epochs": epochs, "seed": seed, "workers": workers}
    vectors = window_vectors(
        tokens, np.arange(0, len(tokens) + 1, 2), sum(matrix.shape), rate=rate, **settings
    )
    return vectors[: matrix.shape[0]]
