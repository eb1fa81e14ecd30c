"""A program's messages and their translations, gathered from many files."""

import hashlib
from collections import defaultdict
from functools import partial

from coco.corpus.formats.files import File
from coco.corpus.formats.source import Source, Text


class Messages:
    """Messages line up by their context and text. The first translation into each language is kept."""

    def __init__(self) -> None:
        self.editions: dict[str, dict[str, str]] = defaultdict(dict)
        self.origins: dict[str, File] = {}

    def add(self, file: File, context: str, message: str, texts: dict[str, str]) -> None:
        """`texts` has the message, its translation or both, by edition."""
        key = hashlib.sha256(f"{context}\4{message}".encode()).hexdigest()[:16]
        for name, text in texts.items():
            self.origins.setdefault(name, file)
            self.editions[name].setdefault(key, text)

    def sources(self) -> list[Source]:
        return [
            Source(name, str(self.origins[name]), partial(Text, list(texts.values()), list(texts)))
            for name, texts in self.editions.items()
        ]
