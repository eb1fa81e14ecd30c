"""Refusing at the start a job that cannot fit. Estimates are lower bounds: what is refused would fail."""

import shutil
from pathlib import Path

import numpy as np
import psutil

from coco.corpus.corpus import Corpus
from coco.errors import CocoError

REGRESSION_SENTENCES = 60_000  # consensus samples a larger corpus for its regression; links use all of it
_ADVICE = "Use fewer editions, sentences or dimensions"


def _corpus_bytes(corpus: Corpus) -> int:
    return sum(part.tokens.nbytes + part.offsets.nbytes for part in corpus.parts.values())


def _repeated_words(corpus: Corpus) -> int:
    return sum(int(np.count_nonzero(part.counts > 1)) for part in corpus.parts.values())


def vector_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """What the vectors take on disk."""
    if method != "consensus":
        return 2 * dimensions * _repeated_words(corpus)
    rows = (
        len(part.vocabulary) + min(int(np.count_nonzero(part.lengths)), REGRESSION_SENTENCES)
        for part in corpus.parts.values()
    )
    return dimensions * int(sum(rows))


def require_memory(corpus: Corpus, method: str, dimensions: int) -> None:
    """Every method holds the corpus and a form of it. All but consensus hold every vector too."""
    text = sum(part.text.nbytes for part in corpus.parts.values())
    vectors = 0 if method == "consensus" else 4 * dimensions * _repeated_words(corpus)
    needed, memory = text + 2 * _corpus_bytes(corpus) + vectors, psutil.virtual_memory().total
    if needed > memory:
        raise CocoError(
            f"{method} needs at least {needed / 1e9:.1f} GB of memory on this corpus, and the machine has "
            f"{memory / 1e9:.1f} GB. {_ADVICE}."
        )


def require_disk(needed: int, folder: str | Path) -> None:
    folder = Path(folder).expanduser().absolute()
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if needed > free:
        raise CocoError(
            f"This needs at least {needed / 1e9:.1f} GB in {folder}, which has {free / 1e9:.1f} GB free. "
            f"{_ADVICE}, or another disk."
        )
