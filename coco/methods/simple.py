"""C-SIMPLE: translation by the concepts alone, with no vectors."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coco.concepts.anymalign import induce_concepts
from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.methods.common import trainable
from coco.plumbing.errors import require_at_least
from coco.space.vectors import positions


@dataclass(frozen=True, eq=False, repr=False)
class ConceptDraws:
    """Draws translations at random, weighted by the number of concepts shared. It is a `Translator`."""

    corpus: Corpus
    concepts: Concepts
    settings: Mapping[str, Any]
    method: str = "c-simple"

    def __repr__(self) -> str:
        return f"<C-SIMPLE: {len(self.concepts):,} concepts>"

    def between(self, source: str, target: str) -> None:
        return None

    def nearest(self, words: Sequence[str], source: str, target: str, k: int = 1) -> list[list[str]]:
        """Up to `k` different members for each word. A word's draws do not depend on the other words."""
        require_at_least(1, k=k)
        source, target = self.corpus.edition(source), self.corpus.edition(target)
        found: list[list[str]] = [[] for _ in words]
        if not {source, target} <= set(self.concepts.editions):
            return found
        (texts, here), (answers, there) = self.concepts.matrix(source), self.concepts.matrix(target)
        rows = positions(words, texts)
        known = np.flatnonzero(rows >= 0)
        shared = (here[rows[known]] @ there.T).tocsr().sorted_indices()
        for place, start, end in zip(known.tolist(), shared.indptr, shared.indptr[1:], strict=False):
            key = zlib.crc32(f"{source}\t{target}\t{words[place]}".encode())
            # Sorting exponential waiting times is drawing without replacement.
            waits = np.random.default_rng([self.settings["seed"], key]).exponential(
                1 / shared.data[start:end]
            )
            found[place] = answers.take(shared.indices[start:end][np.argsort(waits)[:k]]).to_pylist()
        return found


def c_simple(corpus: Corpus, *, seed: int = 0, concepts: Concepts | None = None) -> ConceptDraws:
    """C-SIMPLE, on `concepts` or else on those that `induce_concepts` finds by default."""
    require_at_least(0, seed=seed)
    corpus = trainable(corpus)
    concepts = induce_concepts(corpus, seed=seed) if concepts is None else concepts
    return ConceptDraws(corpus, concepts, {**concepts.settings, "seed": seed})
