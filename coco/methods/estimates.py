"""What training takes, in bytes. The estimates err high, so that a job that starts can finish."""

import numpy as np

from coco.corpus.corpus import Corpus

LONG = 30_000_000  # tokens; a smaller corpus trains in a few minutes, and in memory
REGRESSION_SENTENCES = 60_000  # consensus samples a larger corpus for its regression; links use all of it
ADVICE = "Use fewer editions, sentences or dimensions"
_LIBRARIES = 400_000_000
_FITTING = 40  # for each token of the longest edition, while two are aligned and fitted
_LINKS = 8  # for each token
_CONCEPTS = 5  # for each token
_MARGIN = 1.35  # the arrays counted here came to between 78% and 97% of four measured peaks
_WORD = 80  # for its spelling, its count and the working arrays with a row for each


def _text_bytes(corpus: Corpus) -> int:
    return sum(part.text.nbytes for part in corpus.parts.values())


def _token_bytes(corpus: Corpus) -> int:
    return sum(part.tokens.nbytes + part.offsets.nbytes for part in corpus.parts.values())


def _tokens(corpus: Corpus) -> int:
    return sum(len(part.tokens) for part in corpus.parts.values())


def _repeated_words(corpus: Corpus) -> int:
    return sum(int(np.count_nonzero(part.counts > 1)) for part in corpus.parts.values())


def vector_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """What a method learns, on disk: vectors and, for consensus, links."""
    if method != "consensus":
        return 2 * dimensions * sum(len(part.vocabulary) for part in corpus.parts.values())
    rows = (
        len(part.vocabulary) + min(int(np.count_nonzero(part.lengths)), REGRESSION_SENTENCES)
        for part in corpus.parts.values()
    )
    return (dimensions + _WORD) * int(sum(rows)) + _LINKS * _tokens(corpus)


def saved_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """The whole space on disk, where text is packed to less than half."""
    targets = 2 * dimensions * min(len(corpus), REGRESSION_SENTENCES) if method == "consensus" else 0
    text = _token_bytes(corpus) + _text_bytes(corpus) // 2
    concepts = _CONCEPTS * _tokens(corpus) if method in ("coco", "cid") else 0
    return vector_bytes(corpus, method, dimensions) + targets + text + concepts


def memory_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """The peak of a training run."""
    return int(_MARGIN * _array_bytes(corpus, method, dimensions))


def _array_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """Every method holds the corpus. All but consensus hold a second form of it, and every vector."""
    words = sum(len(part.vocabulary) for part in corpus.parts.values())
    held = _LIBRARIES + _WORD * words + _text_bytes(corpus) + _token_bytes(corpus)
    if method == "consensus":
        if _tokens(corpus) < LONG:  # a long run puts each fitted edition on disk
            held += vector_bytes(corpus, method, dimensions)
        return held + _FITTING * max((len(part.tokens) for part in corpus.parts.values()), default=0)
    rows = _repeated_words(corpus)
    if method == "coco":  # about a third of the words seen once are in a concept
        rows += (words - rows) // 3
    if method in ("coco", "sid"):
        rows += len(corpus)
    return held + _token_bytes(corpus) + 4 * dimensions * rows
