"""What a reviewer decided: sentences that are fine as they stand, and approved renderings.

They are the user's own work, so they have a file of their own in the space's folder, which no save touches.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from coco.plumbing.atomic import new_file, writing
from coco.plumbing.errors import CocoError
from coco.plumbing.store import LOCK

FILE = "decisions.json"


class Decisions(NamedTuple):
    """The decisions about one edition. A topic is a term or a spelling, or "" for the whole sentence."""

    fine: dict[str, dict[str, str]]  # topic → sentence ID → a digest of the text that was found fine
    renderings: dict[str, dict[str, list[str]]]  # term → what is "approved", and what that "replaces"

    def are_fine(self, ids: Iterable[str], texts: Iterable[str], topic: str = "") -> list[bool]:
        """A mark holds for as long as the sentence's text stays the same."""
        marks = self.fine.get(topic.casefold(), {})
        return [key in marks and marks[key] == _digest(text) for key, text in zip(ids, texts, strict=True)]

    def about(self, topics: Iterable[str]) -> "Decisions":
        """Only the decisions on these topics."""
        wanted = {topic.casefold() for topic in topics}
        return Decisions._make({topic: own[topic] for topic in own if topic in wanted} for own in self)

    def approved(self, term: str, listed: Sequence[str]) -> tuple[str, ...]:
        """A correction outranks the list that it corrected, but not a list that has changed since."""
        saved = self.renderings.get(term.casefold(), {})
        current = not listed or list(listed) == saved.get("replaces")
        return tuple(saved.get("approved", listed) if current else listed)


def read_decisions(folder: Path | None, edition: str) -> Decisions:
    content = _read(folder / FILE) if folder else {}
    return Decisions(*(content.get(key, {}).get(edition, {}) for key in Decisions._fields))


def mark(folder: Path | None, edition: str, texts: Mapping[str, str], topic: str, fine: bool) -> None:
    """Mark sentences, given as ID → text, as fine, or take their marks back."""
    with _changing(folder, "fine", edition) as topics:
        marks = topics.setdefault(topic.casefold(), {})
        for key, text in texts.items():
            marks.pop(key, None)
            if fine:
                marks[key] = _digest(text)


def approve(
    folder: Path | None, edition: str, term: str, approved: Sequence[str], replaces: Sequence[str]
) -> None:
    """Keep a term's renderings. An empty list takes the decision back."""
    with _changing(folder, "renderings", edition) as terms:
        terms.pop(term.casefold(), None)
        if approved:
            terms[term.casefold()] = {"approved": list(approved), "replaces": list(replaces)}


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def _read(path: Path) -> dict[str, Any]:
    def nested(value: object, depth: int) -> bool:
        return not depth or (isinstance(value, dict) and all(nested(v, depth - 1) for v in value.values()))

    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        content = None
    if not nested(content, 4):
        raise CocoError(
            f"{path}, which holds your marks and renderings, is damaged. Restore it or remove it."
        )
    return content


@contextmanager
def _changing(folder: Path | None, key: str, edition: str) -> Iterator[dict[str, Any]]:
    """An edition's entry, to change. Reviewers who work at the same time take turns."""
    from filelock import FileLock

    if folder is None:
        raise CocoError("Decisions are kept in a space's folder. Save this space and load it first.")
    with writing(folder / FILE), FileLock(folder / LOCK, is_singleton=True):
        content = _read(folder / FILE)
        yield content.setdefault(key, {}).setdefault(edition, {})
        with new_file(folder / FILE) as new:
            new.write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")
