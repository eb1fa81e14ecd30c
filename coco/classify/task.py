"""What every way of training a classifier is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coco.classify.examples import Examples
from coco.classify.scorers import Scorer
from coco.classify.tuning import Tuner
from coco.corpus.check.copies import without_copies
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.plumbing.errors import CocoError
from coco.space.space import Space


@dataclass(frozen=True, eq=False)
class Task:
    corpus: Corpus  # the source, then the targets
    space: Space | None
    examples: Examples  # the final model learns from these
    trial: Examples  # trial models learn from these
    tuning: Examples  # and are compared on these
    seed: int

    @property
    def source(self) -> str:
        return self.corpus.editions[0]

    def translations(self) -> dict[str, Edition]:
        """Each target, cut down to the sentences that translate the source. One with none is left out."""
        source, *targets = without_copies(self.corpus).parts.items()
        found = {}
        for name, part in targets:
            shared = (source[1].lengths > 0) & (part.lengths > 0)
            if shared.any():
                whole = shared.sum() == np.count_nonzero(part.lengths)
                found[name] = part if whole else part.take(np.where(shared, np.arange(len(shared)), -1))
        if not found:
            raise CocoError(f"No other edition has a translation of any sentence of {self.source}.")
        return found


class Fit(NamedTuple):
    scorer: Scorer
    bias: np.ndarray
    tuner: Tuner
    settings: dict[str, Any]  # those that were not tuned
    # Learn from other examples with the best settings, and give texts in the source edition their scores.
    refit: Callable[[Examples, list[str]], np.ndarray]
