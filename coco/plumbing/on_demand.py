"""Values that are made from saved records when they are first used."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from coco.plumbing.records import Record


@dataclass(frozen=True, eq=False)
class Saved[T]:
    """The value that `build` makes of a record. `about` is its entry in the manifest."""

    record: Record
    build: Callable[[Record], T]
    about: Mapping[str, Any]

    def __call__(self) -> T:
        memo = self.record.reader.memo
        return memo[self] if self in memo else memo.setdefault(self, self.build(self.record))


class OnDemand[T](Mapping[str, T]):
    """A mapping in which some values are still on disk."""

    def __init__(self, entries: Mapping[str, T | Saved[T]]) -> None:
        self.entries = entries

    def __reduce__(self) -> tuple[type, tuple[dict[str, T]]]:
        """Another machine cannot read these files, so it gets the values."""
        return dict, (dict(self),)

    def __getitem__(self, name: str) -> T:
        entry = self.entries[name]
        return entry() if isinstance(entry, Saved) else entry

    def __contains__(self, name: object) -> bool:
        return name in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


def unread[T](values: Mapping[str, T]) -> dict[str, T | Saved[T]]:
    """The entries of a mapping, without reading those that are on disk."""
    if isinstance(values, ChainMap):
        return {name: entry for part in reversed(values.maps) for name, entry in unread(part).items()}
    return dict(values.entries if isinstance(values, OnDemand) else values)


def same(first: object, second: object) -> bool:
    """Whether two entries stand for the very same value. Neither is read."""
    values = [
        one.record.reader.memo.get(one, one) if isinstance(one, Saved) else one for one in (first, second)
    ]
    return values[0] is values[1]
