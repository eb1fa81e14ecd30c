"""The sentence vectors to which every edition of a consensus space is fitted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Targets:
    rows: np.ndarray  # the sentences that have a target; a sample, in a large corpus
    codes: np.ndarray  # a unit vector for each, in fixed point

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Targets | None:
        """The inverse of `to_arrays`. Other methods save no arrays, and have no targets."""
        return cls(arrays["target_rows"], arrays["targets"]) if arrays else None

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"target_rows": self.rows, "targets": self.codes}
