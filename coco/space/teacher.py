"""What a consensus space keeps of its teacher, so that no question needs the model or the network."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coco.plumbing.derived import Derived
from coco.space.vectors import unit

_KIND = "pivot_teacher"


@dataclass(frozen=True, eq=False)
class Teacher:
    """Vectors are in fixed point."""

    meanings: np.ndarray  # for each lexeme of the pivots: the teacher's vector, then that of its contexts
    words: np.ndarray  # the teacher's English vocabulary
    codes: np.ndarray  # the teacher's vector for each of `words`

    @classmethod
    def find(cls, derived: Derived) -> Teacher | None:
        arrays = derived.of("").get(_KIND)
        return None if arrays is None else cls(arrays["meanings"], arrays["words"], arrays["codes"])

    def keep_in(self, derived: Derived) -> None:
        derived.get(_KIND, "", vars(self).copy)

    def meaning(self, word: str) -> np.ndarray | None:
        """The meaning vector of an English word, if the teacher knows it."""
        rows = np.flatnonzero(self.words == word)
        contexts = self.meanings.shape[1] - self.codes.shape[1]
        return np.pad(unit(self.codes[rows[0]]), (0, contexts)) if len(rows) else None
