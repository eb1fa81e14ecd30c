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
        self.rivals: dict[str, list[str]] = defaultdict(list)  # later translations that differ

    def add(self, file: File, context: str, message: str, texts: dict[str, str]) -> None:
        """`texts` has the message, its translation or both, by edition."""
        key = hashlib.sha256(f"{context}\4{message}".encode()).hexdigest()[:16]
        for name, text in texts.items():
            self.origins.setdefault(name, file)
            if self.editions[name].setdefault(key, text) != text:
                self.rivals[name].append(repr(text[:30]))

    def sources(self) -> list[Source]:
        return [Source(name, str(origin), partial(self._text, name)) for name, origin in self.origins.items()]

    def _text(self, name: str) -> Text:
        text = Text(list(self.editions[name].values()), list(self.editions[name]))
        return text.note("repeated IDs", "Later translations of a message were left out", self.rivals[name])
