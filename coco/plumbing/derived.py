"""Arrays that follow from a corpus, such as its links and lexemes. Each set is computed once."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]


class Derived:
    """Sets of arrays by kind and edition. Threads that ask for the same set wait for the first of them."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], Arrays] = {}
        self._locks: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def __reduce__(self) -> tuple[type, tuple, dict]:
        return Derived, (), {"_found": self._found}

    def has(self, kind: str, edition: str) -> bool:
        """Whether `get` would answer without computing."""
        return (kind, edition) in self._found

    def get(self, kind: str, edition: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays of this kind for an edition, or for the whole corpus if `edition` is ""."""
        with self._locks[kind, edition]:
            if not self.has(kind, edition):
                self._found[kind, edition] = compute()
        return self._found[kind, edition]

    def of(self, edition: str) -> dict[str, Arrays]:
        """The sets that an edition has so far, by kind."""
        return {kind: arrays for (kind, name), arrays in list(self._found.items()) if name == edition}

    def copy(self, without: Collection[str] = ()) -> "Derived":
        """The same sets, for a corpus that has gained editions."""
        other = Derived()
        other._found = {key: arrays for key, arrays in list(self._found.items()) if key[1] not in without}
        return other
