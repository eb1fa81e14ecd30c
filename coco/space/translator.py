"""What evaluations ask of a trained model. A `Space` has it, and so do BILING and C-SIMPLE."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from coco.corpus.corpus import Corpus
    from coco.space.space import Space


class Translator(Protocol):
    """Translates words between the editions of `corpus`, with or without one shared space."""

    @property
    def corpus(self) -> Corpus:
        """The training text."""

    @property
    def method(self) -> str: ...

    @property
    def settings(self) -> Mapping[str, Any]: ...

    def nearest(self, words: Sequence[str], source: str, target: str, k: int = 1) -> list[list[str]]:
        """For each word, spelt as a token, up to `k` target words, best first; none for an unknown word."""

    def between(self, source: str, target: str) -> Space | None:
        """The space in which two editions' vectors compare, or None if the model has no vectors."""
