"""What training takes, in bytes. The estimates err high, so that a job that starts can finish."""

import numpy as np

from coco.corpus.corpus import Corpus
from coco.plumbing.limits import threads_within_memory
from coco.plumbing.parallel import thread_count

LONG = 30_000_000  # tokens; a smaller corpus trains in a few minutes, and in memory
REGRESSION_SENTENCES = 60_000  # consensus samples a larger corpus for its regression; links use all of it
ADVICE = "Use fewer editions, sentences or dimensions"
_LIBRARIES = 400_000_000
_FITTING = 40  # for each token of the longest edition, while two are aligned and fitted
_ALIGNING, _BATCH = 2000, 750_000_000  # for each token, up to the aligner's largest batch
_PIVOTS, _PANEL = 4, 20  # editions, usually
_LINKS = 8  # for each token
_CONCEPTS = 5  # for each token
_HEADERS = 50_000  # the manifest, and what each file says of itself
_MARGIN = 1.35  # for passing copies, and for what the allocator holds back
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
    words = sorted(len(part.vocabulary) for part in corpus.parts.values())
    rows = sum(
        min(int(np.count_nonzero(part.lengths)), REGRESSION_SENTENCES) for part in corpus.parts.values()
    )
    axes = (dimensions + _WORD) * sum(words[-_PIVOTS:])
    return _WORD * sum(words) + (dimensions // 2 + 8) * rows + axes + _LINKS * _tokens(corpus)


def saved_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """The whole space on disk, where text is packed to less than half."""
    targets = 2 * dimensions * min(len(corpus), REGRESSION_SENTENCES) if method == "consensus" else 0
    text = _token_bytes(corpus) + _text_bytes(corpus) // 2
    concepts = _CONCEPTS * _tokens(corpus) if method in ("coco", "cid") else 0
    return vector_bytes(corpus, method, dimensions) + targets + text + concepts + _HEADERS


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
        return held + _consensus_work(corpus, dimensions)
    rows = _repeated_words(corpus)
    if method == "coco":  # about a third of the words seen once are in a concept
        rows += (words - rows) // 3
    if method in ("coco", "sid"):
        rows += len(corpus)
    return held + _token_bytes(corpus) + 4 * dimensions * rows


def _consensus_work(corpus: Corpus, dimensions: int) -> int:
    """The panel's bags of words, and on each thread an edition that is being aligned or fitted."""
    parts, rows = corpus.parts.values(), min(len(corpus), REGRESSION_SENTENCES)
    tokens = max((len(part.tokens) for part in parts), default=0)
    words = max((len(part.vocabulary) for part in parts), default=0)
    panel = _FITTING * min(len(parts), _PANEL) * tokens * rows // max(len(corpus), 1)
    aligning = threads_within_memory(_BATCH) * min(_ALIGNING * tokens, _BATCH)
    fitting = min(thread_count(), len(parts)) * 16 * dimensions * (rows + words)
    return panel + _FITTING * tokens + max(aligning, fitting)
