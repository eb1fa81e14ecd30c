"""Arrays that follow from a corpus, such as its links and lexemes. Each set is computed once.

A set for an edition may depend on that edition and on the pivots. Any other set has the edition "", and is
dropped when the corpus gains or loses an edition, unless its kind begins with "pivot": those depend on the
pivots alone. The pivots' own numbers are the set ("pivots", "").
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from coco.plumbing.cache import cached, digest, version_of
from coco.plumbing.on_demand import same, unread
from coco.plumbing.store import recall, remember

Arrays = Mapping[str, np.ndarray]
Key = tuple[str, str]

_PIVOTS = "pivots", ""


class Derived:
    """Sets of arrays by kind and edition. Threads that ask for the same set wait for the first of them.

    A long run gives the folder of its `stages`, where the sets then lie instead of in memory.
    """

    def __init__(self, stages: Path | None = None, sets: Mapping[Key, Arrays] | None = None) -> None:
        self.sets = dict(sets or {})
        self._stages = stages
        self._editions: dict[str, Any] | None = None  # what the sets follow from
        self._cache: dict[str, tuple[Path, list[str]]] = {}  # by edition: a folder, and the pivots
        self._locks: defaultdict[Key, threading.Lock] = defaultdict(threading.Lock)

    def __reduce__(self) -> tuple[type, tuple[None, dict[Key, Arrays]]]:
        return Derived, (None, dict(self.sets))

    def has(self, kind: str, edition: str) -> bool:
        """Whether the set has been computed in this process, or was saved with the space."""
        return (kind, edition) in self.sets

    def get(self, kind: str, edition: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays of this kind for an edition, or for the whole corpus if `edition` is ""."""
        with self._locks[kind, edition]:
            if not self.has(kind, edition):
                self.sets[kind, edition] = self._find(kind, edition, compute)
        return self.sets[kind, edition]

    def _find(self, kind: str, edition: str, compute: Callable[[], Arrays]) -> Arrays:
        if edition in self._cache:
            folder, pivots = self._cache[edition]
            return cached(folder / digest(kind, edition, pivots, version_of(compute)), compute)
        if self._stages:
            folder = self._stages / digest(kind, edition)
            return recall(folder) or remember(folder, compute())
        return compute()

    def of(self, edition: str) -> dict[str, Arrays]:
        """The sets that an edition has so far, by kind."""
        return {kind: arrays for (kind, name), arrays in self.sets.copy().items() if name == edition}

    def apart_from(self, kind: str) -> "Derived":
        """The sets so far, without those of one kind."""
        return Derived(sets={key: arrays for key, arrays in self.sets.items() if key[0] != kind})

    def cache_in(self, folder: Path) -> None:
        """Cache what is computed from now on in `folder`, which is named after the corpus's content."""
        # Pivots that are yet to be chosen follow from the corpus and the code.
        self._cache = dict.fromkeys(["", *(self._editions or ())], (folder, self._pivots()))

    def _pivots(self) -> list[str]:
        names = list(self._editions or ())
        return (
            [names[number] for number in self.sets[_PIVOTS]["pivots"]] if names and self.has(*_PIVOTS) else []
        )

    def following(self, editions: Mapping[str, Any]) -> "Derived":
        """The sets that hold for a corpus of these editions, whichever corpus they were computed from."""
        new = unread(editions)
        if self._editions is None:
            self._editions, self._stages = new, None  # the stages go when training ends
            return self
        changed = {name for name, old in self._editions.items() if not same(old, new.get(name))}
        if not changed and list(new) == list(self._editions):
            return self
        other, pivots = self.copy(without=changed), self._pivots()
        if pivots and set(pivots) <= set(new):
            other.sets[_PIVOTS] = {"pivots": np.array([list(new).index(name) for name in pivots])}
        return other.following(editions)

    def copy(self, without: Collection[str] = ()) -> "Derived":
        """The sets that still hold once the corpus has gained editions, and those `without` are replaced."""
        if set(without) & set(self._pivots()):
            return Derived()
        gone = {"", *without}
        other = Derived(sets={key: arrays for key, arrays in self.sets.copy().items() if key[1] not in gone})
        other.sets |= {(kind, ""): arrays for kind, arrays in self.of("").items() if kind.startswith("pivot")}
        if "" in without:
            other.sets.pop(_PIVOTS, None)
        if other.has(*_PIVOTS):
            other._cache = {name: place for name, place in self._cache.items() if name not in gone}
        return other
