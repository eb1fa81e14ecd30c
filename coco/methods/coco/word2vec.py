"""The paper's recipe to the letter: write the two-token lines out, and run word2vec on them."""

import tempfile
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from scipy.sparse import csr_array

from coco.plumbing.progress import track

_CHUNK = 100_000  # lines written at a time


def write_lines(matrix: csr_array, path: Path, seed: int = 0) -> None:
    """Write the shuffled lines "i<column> w<row>", each as often as its entry says, rounded up."""
    entries = matrix.tocoo()
    lines = np.repeat(np.arange(entries.nnz), np.ceil(entries.data).astype(int))
    np.random.default_rng(seed).shuffle(lines)
    with path.open("w", encoding="ascii") as file:
        for start in range(0, len(lines), _CHUNK):
            chosen = lines[start : start + _CHUNK]
            file.writelines(
                map("i{} w{}\n".format, entries.col[chosen].tolist(), entries.row[chosen].tolist())
            )


def word2vec(
    matrix: csr_array, *, dimensions: int, epochs: int, rate: float, seed: int = 0, workers: int = 1
) -> np.ndarray:
    """gensim's skip-gram with its own defaults. Only with one worker does a seed repeat."""
    model = Word2Vec(vector_size=dimensions, sg=1, min_count=1, seed=seed % 2**32, workers=workers)
    rates = np.linspace(rate, min(rate, model.min_alpha), epochs + 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.txt"
        write_lines(matrix, path, seed)
        model.build_vocab(corpus_file=str(path))
        for epoch in track(range(epochs), "Training with gensim"):
            model.alpha = model.min_alpha_yet_reached = rates[epoch]  # or gensim warns at each call
            model.train(
                corpus_file=str(path),
                total_words=model.corpus_total_words,
                epochs=1,
                start_alpha=rates[epoch],
                end_alpha=rates[epoch + 1],
            )
    vectors = np.zeros((matrix.shape[0], dimensions), np.float32)
    rows = np.flatnonzero(matrix.sum(axis=1))
    vectors[rows] = model.wv[[f"w{row}" for row in rows]]
    return vectors
