"""What training takes, in bytes. The estimates err high, so that a job that starts can finish."""

import numpy as np

from coco.alignment.pivots import PIVOTS
from coco.alignment.sizes import CELL_BYTES, CELLS, batches_at_once
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.lexicon.index import LONG as INDEXED
from coco.methods.consensus.sizes import PANEL, REGRESSION_SENTENCES
from coco.plumbing.parallel import thread_count

LONG = 30_000_000  # tokens; a smaller corpus trains in a few minutes, and in memory
ADVICE = "Use fewer editions, sentences or dimensions"
_LIBRARIES = 550_000_000
_WORKING = 40  # for each token of an edition that is being worked on
_MOST_CONCEPTS = 400_000
_LINKS = 2 * PIVOTS  # for each token
_PAIRED = 50  # tokens that a token meets in its sentence's translation, in a wordy edition
_CONCEPTS = 5  # for each token
_HEADERS = 50_000  # the manifest, and what each file says of itself
_MARGIN = 1.35  # for passing copies, and for what the allocator holds back
_WORD = 80  # for its spelling, its count and the working arrays with a row for each
_SAMPLED_TOKEN, _SAMPLED_MEMBER = 5, 50  # for each token, and each member of a concept, while sampling
_TRAINED_TOKEN, _TRAINED_MEMBER = 7, 10  # and while training
_MEMBERS = 2.2e6, 33e6  # the fewest and the most members of all concepts; between them, 1.1 a token
# Bytes for each dimension:
_SKIPGRAM_WORD, _OTHER_WORD, _ID = 2.5, 4, 4.6  # in training
_FITTED_SENTENCE, _FITTED_WORD = 16, 10  # in the regression of one edition


def _saved_text(part: Edition) -> int:
    """A long edition's text is saved as it is, with an index. Any other is packed to less than half."""
    size = part.text_bytes[1]
    return size + part.tokens.nbytes + part.offsets.nbytes if len(part.tokens) > INDEXED else size // 2


def _token_bytes(corpus: Corpus) -> int:
    return sum(part.tokens.nbytes + part.offsets.nbytes for part in corpus.parts.values())


def _tokens(corpus: Corpus) -> int:
    return sum(len(part.tokens) for part in corpus.parts.values())


def _longest(corpus: Corpus) -> int:
    return max((len(part.tokens) for part in corpus.parts.values()), default=0)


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
    axes = (dimensions + _WORD) * sum(words[-PIVOTS:])
    return _WORD * sum(words) + (dimensions // 2 + 8) * rows + axes + _LINKS * _tokens(corpus)


def saved_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """The whole space on disk."""
    targets = 2 * dimensions * min(len(corpus), REGRESSION_SENTENCES) if method == "consensus" else 0
    text = _token_bytes(corpus) + sum(map(_saved_text, corpus.parts.values()))
    concepts = _CONCEPTS * _tokens(corpus) if method in ("coco", "cid") else 0
    return vector_bytes(corpus, method, dimensions) + targets + text + concepts + _HEADERS


def memory_bytes(corpus: Corpus, method: str, dimensions: int) -> int:
    """The peak of a training run. The sizes were fitted to measured peaks, with a margin."""
    words = sum(len(part.vocabulary) for part in corpus.parts.values())
    text = sum(part.text_bytes[0] for part in corpus.parts.values())
    work = (
        _consensus_work(corpus, dimensions)
        if method == "consensus"
        else _skipgram_work(corpus, method, dimensions, words)
    )
    return int(_MARGIN * (_LIBRARIES + _WORD // 2 * words + text + _token_bytes(corpus) + work))


def _skipgram_work(corpus: Corpus, method: str, dimensions: int, words: int) -> float:
    """The larger of two stages: sampling concepts, and training with a second form of the corpus."""
    tokens, rows = _tokens(corpus), _repeated_words(corpus)
    members = 0 if method == "sid" else np.clip(1.1 * tokens, *_MEMBERS)
    if method == "coco":  # about a third of the words seen once are in a concept
        rows += (words - rows) // 3
    word = _SKIPGRAM_WORD if method in ("coco", "sid", "cid") else _OTHER_WORD
    vectors = dimensions * (word * rows + _ID * (len(corpus) + _MOST_CONCEPTS))
    sampling = _SAMPLED_TOKEN * tokens + _SAMPLED_MEMBER * members + 8 * thread_count() * words
    training = _TRAINED_TOKEN * tokens + _TRAINED_MEMBER * members + vectors + _WORKING * _longest(corpus)
    return max(sampling, training)


def _consensus_work(corpus: Corpus, dimensions: int) -> int:
    """The panel's bags of words, and on each thread an edition that is being aligned or fitted."""
    parts, rows, tokens = corpus.parts.values(), min(len(corpus), REGRESSION_SENTENCES), _longest(corpus)
    words = max((len(part.vocabulary) for part in parts), default=0)
    panel = _WORKING * min(len(parts), PANEL) * tokens * rows // max(len(corpus), 1)
    aligning = batches_at_once() * CELL_BYTES * min(_PAIRED * tokens, CELLS)
    fitting = min(thread_count(), len(parts)) * dimensions * (_FITTED_SENTENCE * rows + _FITTED_WORD * words)
    fitted = vector_bytes(corpus, "consensus", dimensions) if _tokens(corpus) < LONG else 0  # or else on disk
    return panel + _WORKING * tokens + max(aligning, fitting) + fitted
