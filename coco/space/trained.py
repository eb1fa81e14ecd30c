"""What training leaves: a corpus, and word vectors for each of its editions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from coco.alignment.links import Links
from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import find_edition
from coco.plumbing.derived import Arrays, Derived
from coco.plumbing.errors import CocoError
from coco.space.targets import Targets
from coco.space.vectors import WordVectors

if TYPE_CHECKING:
    import pandas as pd

Editions = str | Iterable[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    """Word vectors for the editions of `corpus`, the text that they were trained on."""

    corpus: Corpus
    by_edition: Mapping[str, WordVectors]
    method: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON values, the seed among them
    targets: Targets | None = None  # of a consensus space
    read_concepts: Callable[[], Concepts | None] = lambda: None
    derived: Derived = field(default_factory=Derived)  # links and lexemes
    folder: Path | None = None  # from which the space was loaded
    checked: bool = False  # whether the corpus's notes hold all that the corpus check finds

    def __post_init__(self) -> None:
        object.__setattr__(self, "derived", self.derived.following(self.corpus.parts))

    def __reduce__(self) -> tuple[type[Trained], tuple[object, ...]]:
        """For other processes and machines, which get every value and no open file."""
        concepts = partial(_given, self.concepts)
        values = self.corpus, self.by_edition, self.method, self.settings, self.targets
        return type(self), (*values, concepts, self.derived, self.folder, self.checked)

    def __deepcopy__(self, memo: object) -> Self:
        """A space never changes, so scikit-learn's `clone` need not copy it."""
        return self

    def __repr__(self) -> str:
        return f"<Space: {self.method}, {len(self.by_edition):,} editions, {self.dimensions} dimensions>"

    @property
    def editions(self) -> list[str]:
        return list(self.by_edition)

    @property
    def dimensions(self) -> int:
        return len(self.word_vectors(self.editions[0]).centre)

    @cached_property
    def concepts(self) -> Concepts | None:
        """The concepts that the method trained on, if it used any."""
        return self.read_concepts()

    @property
    def left_out(self) -> pd.DataFrame:
        """What reading, training and adding left out or found wrong. Columns: edition, problem, detail.

        >>> list(space.left_out.columns)
        ['edition', 'problem', 'detail']
        """
        import pandas as pd

        from coco.corpus.check.report import checked

        def check() -> Arrays:
            found = checked(replace(self.corpus, notes=()))
            return {"notes": np.array([note[:3] for note in found.notes], str).reshape(-1, 3)}

        notes = [note[:3] for note in self.corpus.notes]
        if not self.checked:
            notes += map(tuple, self.derived.get("findings", "", check)["notes"].tolist())
        return pd.DataFrame(list(dict.fromkeys(notes)), columns=["edition", "problem", "detail"], dtype=str)

    def edition(self, name: str) -> str:
        """The full name of the edition that `name` stands for."""
        return find_edition(name, self.by_edition)

    def word_vectors(self, edition: str) -> WordVectors:
        return self.by_edition[self.edition(edition)]

    def words(self, edition: str) -> list[str]:
        """An edition's words, most frequent first."""
        return list(self.word_vectors(edition).words)

    def vectors(self, edition: str) -> np.ndarray:
        """One unit row for each of `words(edition)`."""
        return self.word_vectors(edition).vectors()

    def others(self, source: str, editions: Editions = None) -> list[str]:
        """The full names of `editions`; by default, every edition but `source`."""
        if editions is None:
            source = self.edition(source)
            return [edition for edition in self.by_edition if edition != source]
        names = [editions] if isinstance(editions, str) else editions
        chosen = list(dict.fromkeys(map(self.edition, names)))
        if not chosen:
            raise CocoError("Choose at least one edition.")
        return chosen

    @cached_property
    def links(self) -> Links:
        """The word links between any two editions, on which every answer about a word rests."""
        return Links(self.corpus, self.derived)


def _given(concepts: Concepts | None) -> Concepts | None:
    return concepts
