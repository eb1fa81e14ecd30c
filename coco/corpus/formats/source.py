"""What a reader hands over: editions by name, whose text is read only when it is wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coco.corpus.corpus import Note
from coco.corpus.verses import reference
from coco.corpus.versification import Scheme


@dataclass
class Text:
    sentences: Iterable[str]
    ids: Sequence[str] | None = None  # None for a line-aligned file
    notes: list[tuple[str, str]] = field(default_factory=list)  # problem and detail
    scheme: Scheme | None = None  # how the verses are numbered, where that is stated
    sparse: bool = False  # IDs without text only show how verses are numbered, and need no row

    def note(self, problem: str, what: str, ids: Sequence[str]) -> "Text":
        """Record that `what` holds for the sentences `ids`, if there are any."""
        if ids:
            self.notes.append((problem, counted(what, ids)))
        return self


class Source(NamedTuple):
    """An edition, or a part of one such as a book. Sources with one name are joined."""

    edition: str
    origin: str  # the file, for messages
    read: Callable[[], Text]
    size: int = 0  # about how many bytes of text, where the file's size tells


Found = tuple[list[Source], list[Note]]  # the editions in some files, and what was passed over


def not_read(what: str, items: Sequence[str], most: int = 8) -> list[Note]:
    """A note on files, columns or lines that were passed over, if there are any."""
    return [Note("", "not read", counted(what, items, most))] if items else []


def counted(what: str, items: Sequence[str], most: int = 8) -> str:
    """A note's detail: `what` happened, to how many sentences, lines or files, and the first few of them."""
    return f"{what} ({len(items):,}): {', '.join(map(reference, items[:most]))}{', …' * (len(items) > most)}"


def listing(items: Sequence[str], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
