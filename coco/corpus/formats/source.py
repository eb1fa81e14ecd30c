"""What a reader hands over: editions by name, whose text is read only when it is wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coco.corpus.verses import reference


@dataclass
class Text:
    sentences: Iterable[str]
    ids: Sequence[str] | None = None  # None for a line-aligned file
    notes: list[tuple[str, str]] = field(default_factory=list)  # problem and detail

    def note(self, problem: str, what: str, ids: Sequence[str]) -> "Text":
        """Record that `what` holds for the sentences `ids`, if there are any."""
        if ids:
            self.notes.append((problem, counted(what, ids)))
        return self

    def note_ranges(self, ids: Sequence[str]) -> "Text":
        return self.note("verse ranges", "Left out, since each translates several verses at once", ids)


class Source(NamedTuple):
    """An edition, or a part of one such as a book. Sources with one name are joined."""

    edition: str
    origin: str  # the file, for messages
    read: Callable[[], Text]
    size: int = 0  # about how many bytes of text, where the file's size tells


def counted(what: str, ids: Sequence[str]) -> str:
    """A note's detail: `what` happened, to how many sentences, lines or files, and the first few of them."""
    more = ", …" if len(ids) > 8 else ""
    return f"{what} ({len(ids):,}): {', '.join(map(reference, ids[:8]))}{more}"


def listing(items: Sequence[str], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
