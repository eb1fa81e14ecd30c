"""ADD and BI (Hermann and Blunsom 2014): a composed sentence lies nearer its translation than any other."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition, gather
from coco.methods.baselines.compositional_steps import compose, decompose, update
from coco.methods.common import choose_hub, choose_min_count, vocabulary_size
from coco.methods.joint.additive import additive_space, require_shared
from coco.methods.joint.objective import draw_noise
from coco.methods.joint.steps import NS, distances
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.progress import track
from coco.space.space import Space
from coco.space.vectors import unit

_BATCH = 100  # sentences
_CENTRE_SAMPLE = 5000  # sentences
_DOCUMENTS = 4  # the fewest in a batch, since each needs others to differ from

Ragged = tuple[np.ndarray, np.ndarray]  # values and offsets


def _method(bigrams: bool) -> Any:
    def train(
        corpus: Corpus,
        *,
        seed: int,
        dimensions: int = 128,
        documents: Sequence[str] | None = None,
        hub: str | None = None,
        epochs: int = 20,
        rate: float = 0.05,
        margin: float | None = None,
        negatives: int = 10,
        penalty: float = 1.0,
        min_count: int | None = None,
    ) -> Space:
        """Eq. 3 of the joint paper between the hub and each other edition, by AdaGrad.

        `documents` names the document of each sentence, and adds the same loss on whole documents (DOC).
        The margin defaults to `dimensions`.
        """
        require_at_least(1, dimensions=dimensions, epochs=epochs, negatives=negatives)
        min_count = choose_min_count(corpus, min_count)
        require_at_least(0, margin=margin, penalty=penalty, rate=rate)
        if documents is not None and len(documents) != len(corpus):
            raise CocoError(f"documents needs a name for each of the {len(corpus):,} sentences.")
        hub, margin = choose_hub(corpus, hub), float(dimensions if margin is None else margin)
        require_shared(corpus, hub)
        rng = np.random.default_rng(seed)
        sides = {
            name: _Side(part, min_count, dimensions, bigrams, rng) for name, part in corpus.parts.items()
        }
        home, *others = (sides[name] for name in dict.fromkeys([hub, *sides]))
        groups = _groups(np.arange(len(corpus)) if documents is None else np.asarray(documents))
        for _ in track(range(epochs), "Training"):
            for rows, offsets in _batches(groups, rng):
                whole = None if documents is None else offsets
                for side in _step(home, others, rows, whole, margin, negatives, rng):
                    side.update(rate, penalty)
        settings = {
            "dimensions": dimensions,
            "documents": documents is not None,
            "hub": hub,
            "epochs": epochs,
        }
        settings |= {"rate": rate, "margin": margin, "negatives": negatives, "penalty": penalty}
        vectors = {name: side.vectors for name, side in sides.items()}
        return additive_space(corpus, vectors, settings | {"min_count": min_count})

    return train


add = _method(bigrams=False)  # a sentence is the sum of its words
bi = _method(bigrams=True)  # a sentence is the sum of tanh(x + y) over neighbouring words


class _Side:
    """One edition's vectors in training, and the batch of sentences that it last composed."""

    def __init__(
        self, edition: Edition, min_count: int, dimensions: int, bigrams: bool, rng: np.random.Generator
    ) -> None:
        words, self.bigrams = vocabulary_size(edition, min_count), bigrams
        known = edition.tokens < words
        self.text = edition.tokens[known], np.concatenate([[0], np.cumsum(known)])[edition.offsets]
        self.counts = edition.counts
        self.vectors = rng.standard_normal((words, dimensions), np.float32) * np.float32(0.1)
        self.gradient, self.squares = np.zeros_like(self.vectors), np.zeros_like(self.vectors)
        self.uses = np.zeros(words, np.int32)

    def compose(self, rows: np.ndarray) -> np.ndarray:
        self.batch = gather(*self.text, rows)
        return compose(self.vectors, *self.batch, self.bigrams)

    def decompose(self, pulls: np.ndarray) -> None:
        decompose(self.vectors, *self.batch, self.bigrams, pulls, self.gradient)

    def update(self, rate: float, penalty: float) -> None:
        arrays = self.vectors, self.gradient, self.squares, self.counts, self.uses
        update(*arrays, self.batch[0], float(rate), float(penalty))


def _step(
    home: _Side,
    others: list[_Side],
    rows: np.ndarray,
    documents: np.ndarray | None,
    margin: float,
    negatives: int,
    rng: np.random.Generator,
) -> Iterator[_Side]:
    """Yield each side once it holds its gradient for the sentences at `rows`."""
    here = home.compose(rows)
    pulls = np.zeros_like(here)
    for side in others:
        there = side.compose(rows)
        shared = np.flatnonzero(np.diff(home.batch[1]) * np.diff(side.batch[1]))
        _, to_home, to_side = hinge(here, there, shared, documents, home.bigrams, margin, negatives, rng)
        pulls += to_home
        side.decompose(to_side)
        yield side
    home.decompose(pulls)
    yield home


def hinge(
    here: np.ndarray,
    there: np.ndarray,
    shared: np.ndarray,
    documents: np.ndarray | None,
    bigrams: bool,
    margin: float,
    negatives: int,
    rng: np.random.Generator,
) -> tuple[float, np.ndarray, np.ndarray]:
    """The loss on the sentence vectors at `shared`, and its gradient for each side.

    `documents` are offsets into the sentences. A document is composed of them as they are of words.
    """
    noise = draw_noise(len(shared), negatives, rng)
    value, to_here, to_there = distances(NS, here, there, shared, noise, margin, 1.0)
    if documents is not None:
        parts = shared.astype(np.int32), np.unique(np.searchsorted(shared, documents)), bigrams
        wholes, every = (compose(here, *parts), compose(there, *parts)), np.arange(len(parts[1]) - 1)
        more, *pulls = hinge(*wholes, every, None, bigrams, margin, negatives, rng)
        decompose(here, *parts, pulls[0], to_here)
        decompose(there, *parts, pulls[1], to_there)
        value += more
    return value, to_here, to_there


def _groups(names: np.ndarray) -> Ragged:
    """The rows of each distinct name."""
    _, codes = np.unique(names, return_inverse=True)
    return np.argsort(codes, kind="stable"), np.concatenate([[0], np.cumsum(np.bincount(codes))])


def _batches(groups: Ragged, rng: np.random.Generator) -> Iterator[Ragged]:
    """Whole groups in random order, about _BATCH sentences at a time."""
    sentences, count = len(groups[0]), len(groups[1]) - 1
    for chosen in np.array_split(
        rng.permutation(count), max(1, min(sentences // _BATCH, count // _DOCUMENTS))
    ):
        yield gather(*groups, chosen)


def embed_bigrams(space: Space, texts: Sequence[str], edition: str) -> np.ndarray:
    """`Space.embed` with BI's composition in place of the sum: at length 1, less the edition's mean."""
    part = space.corpus[edition]
    present = np.flatnonzero(part.lengths)
    sample = part.text.take(present[:: max(1, len(present) // _CENTRE_SAMPLE)]).to_pylist()
    centre = _bigram_sums(space, sample, edition).mean(axis=0) * (len(sample) > 1)
    sums = _bigram_sums(space, texts, edition)
    return unit((sums - centre) * sums.any(axis=1, keepdims=True))


def _bigram_sums(space: Space, texts: Sequence[str], edition: str) -> np.ndarray:
    words, tokenizer = space.word_vectors(edition), space.corpus[edition].tokenizer
    sentences = [tokenizer(text) for text in texts]
    rows = words.find([token for sentence in sentences for token in sentence])
    offsets = np.concatenate([[0], np.cumsum(rows >= 0)])[np.cumsum([0, *map(len, sentences)])]
    used, tokens = np.unique(rows[rows >= 0], return_inverse=True)
    vectors = words.vectors(used) * words.weights[used, None]
    return unit(compose(vectors, tokens.astype(np.int32), offsets, True))
