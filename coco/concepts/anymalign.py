"""Concept induction with Anymalign (Lardilleux and Lepage 2009).

Words that occur in exactly the same sentences are taken for translations. That is rare in a whole corpus and
common in a small subsample, so many subsamples are drawn.
"""

import time
import warnings
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from coco.concepts.collecting import Collection
from coco.concepts.concepts import Concepts
from coco.concepts.sampling import Found, Stream, align, draw, make_stream
from coco.corpus.check.copies import without_copies
from coco.corpus.corpus import Corpus
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track

BLOCK = 1000  # subsamples that share a random state, and the unit of work; fewer past 200 editions
MAX_NGRAM = 20
_ENOUGH = 2_000_000, 30_000_000  # members: by default as many as the corpus has tokens, within these bounds
MAX_MEMBERS = 100_000_000  # sampling stops here, before memory runs out


def induce_concepts(
    corpus: Corpus,
    samples: int | None = None,
    seconds: float | None = None,
    min_editions: int | None = None,
    max_ngram: int = 3,
    seed: int = 0,
) -> Concepts:
    """The concepts that span at least `min_editions`, with members of at most `max_ngram` words.

    Sampling ends after `samples` subsamples or `seconds`, whichever comes first. The result's `settings`
    say how many were drawn, and repeat the run exactly. Defaults follow the corpus's size.
    """
    return sample_concepts(without_copies(corpus), samples, seconds, min_editions, max_ngram, seed)


def sample_concepts(
    corpus: Corpus,
    samples: int | None,
    seconds: float | None,
    min_editions: int | None,
    max_ngram: int,
    seed: int,
) -> Concepts:
    """`induce_concepts` on a corpus that is already free of untranslated copies."""
    require_at_least(0, samples=samples, seconds=seconds, seed=seed)
    min_editions, max_ngram = _checked_minimum(corpus, min_editions, max_ngram), int(max_ngram)
    stream = make_stream(corpus)
    enough = np.inf
    if samples is None and seconds is None:
        samples = BLOCK * int(np.clip(round(6 * len(stream.rows) / BLOCK), 2, 200))
        enough = np.clip(len(stream.tokens), *_ENOUGH)
    collection = Collection(corpus, stream)
    every = np.arange(len(stream.rows))
    # The whole corpus and each line alone count once. The original weights them: see docs/co-co.md.
    ends = [np.array([0, len(every)]), np.arange(len(every) + 1)]
    for found in thread_map(lambda bounds: align(stream, every, bounds, min_editions, max_ngram), ends):
        collection.add(found)

    drawn, began = 0, time.monotonic()
    block = min(BLOCK, max(20, 200 * BLOCK // len(corpus.editions)))
    work = partial(sample_block, stream, min_editions, max_ngram, seed)
    total = None if samples is None else -(-int(samples) // block)
    results = track(spread_map(work, _blocks(samples, block)), "Sampling concepts", total)
    for found, (_, size) in zip(results, _blocks(samples, block), strict=True):
        collection.add(found)
        drawn += size
        if collection.members >= enough or (seconds is not None and time.monotonic() - began >= seconds):
            break
        if collection.members > MAX_MEMBERS:
            message = f"Sampling stopped after {drawn:,} subsamples, at the limit of {MAX_MEMBERS:,} members."
            warnings.warn(message, stacklevel=2)
            break
    settings = {
        "samples": drawn,
        "min_editions": min_editions,
        "max_ngram": max_ngram,
        "seed": int(seed),
    }
    release_memory()
    return collection.concepts(settings)


def sample_block(
    stream: Stream, min_editions: int, max_ngram: int, seed: int, block: tuple[int, int]
) -> Found:
    """Draw and align one block, given as its number and size. Blocks are independent of one another."""
    number, samples = block
    return align(stream, *draw(stream, samples, seed, number), min_editions, max_ngram)


def perfect_alignments(
    corpus: Corpus, ids: Iterable[str], min_editions: int = 2, max_ngram: int = 3
) -> Concepts:
    """The concepts of a single subsample: the sentences with these IDs."""
    subsample = corpus.keep(corpus.ids[corpus.row(sentence)] for sentence in ids)
    min_editions = _checked_minimum(subsample, min_editions, max_ngram)
    stream = make_stream(subsample)
    lines, collection = np.arange(len(stream.rows)), Collection(subsample, stream)
    collection.add(align(stream, lines, np.array([0, len(lines)]), min_editions, max_ngram))
    return collection.concepts({"min_editions": min_editions, "max_ngram": max_ngram})


def _checked_minimum(corpus: Corpus, min_editions: int | None, max_ngram: int) -> int:
    """Check the filters. The default minimum is half of the editions, or past 20 grows as their root."""
    require_at_least(2, min_editions=min_editions)
    require_at_least(1, max_ngram=max_ngram)
    if max_ngram > MAX_NGRAM:
        raise CocoError(f"max_ngram must be at most {MAX_NGRAM}, not {max_ngram}.")
    present = sum((part.lengths > 0 for part in corpus.parts.values()), np.zeros(len(corpus), int))
    if present.max(initial=0) < 2:
        raise CocoError("Concepts need a sentence that two editions have, and this corpus has none.")
    if min_editions is None:
        usual = np.median(present[present >= 2])
        return int(max(2, min(np.ceil(usual / 2), round(2.25 * usual**0.5))))
    if min_editions > present.max():
        raise CocoError(f"min_editions is {min_editions}, but no sentence has over {present.max()} editions.")
    return int(min_editions)


def _blocks(samples: int | None, block: int) -> Iterator[tuple[int, int]]:
    end = 2**62 if samples is None else int(samples)
    return ((start // block, min(block, end - start)) for start in range(0, end, block))
