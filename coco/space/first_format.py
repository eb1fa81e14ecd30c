"""Spaces in format 1. Its arrays have no checksums, so each is checked for what must hold of it."""

from typing import Any

import numpy as np

from coco.plumbing.records import Places, Reader, Record, reading
from coco.plumbing.store import Manifest

_EVERY_WORD_TRAINED = ("consensus", "coco", "sid", "cid")  # other methods may leave rows of zeros


class Unchecked(Record):
    """A record whose arrays are given as [file, first row, end]."""

    def __init__(self, reader: Reader, places: Places, manifest: Manifest) -> None:
        super().__init__(reader, places, reusable=False)
        self.manifest = manifest

    def __getitem__(self, name: str) -> Any:
        place = self.places[name]
        if len(place) == 2:
            return self.reader.read(place)
        if (self.reader, *place) not in self.reader.memo:
            array = self.reader.read(self.reader.span(*place))
            with reading(self.path(name)):
                if not self._plausible(name, np.asarray(array)):
                    raise ValueError("impossible values")
            self.reader.memo[self.reader, *place] = array
        return self.reader.memo[self.reader, *place]

    def _plausible(self, name: str, array: np.ndarray) -> bool:
        method = self.manifest["method"]
        match name:
            case "dual_rows" | "target_rows":
                bounded = np.concatenate([[-1], array, [self.manifest["corpus"]["sentences"]]])
                return bool((np.diff(bounded) > 0).all())
            case "tokens":  # numbered by falling frequency, and every word occurs
                size = len(self["vocabulary"])
                if len(array) and not 0 <= array.min() <= array.max() < size:
                    return False
                return bool((np.diff(np.bincount(array, minlength=size), append=1) <= 0).all())
            case "dual_scales":
                return bool(((array > 0) & (array < 1e6)).all())
            case "centres":
                return bool(np.abs(array).max() <= 1.001 and (array.any() or method != "consensus"))
            case "vectors" | "targets" | "duals":
                if array.dtype == np.int16:  # unit rows
                    sizes = np.sqrt(np.einsum("ij,ij->i", array, array, dtype=np.float32))
                    right = np.abs(sizes - 32767) < 64
                else:  # the duals' rows are scaled to a peak of 127
                    sizes = np.maximum(array.max(axis=1, initial=0), -array.min(axis=1, initial=0))
                    right = (sizes == 127) | (name == "vectors")
                zero = sizes == 0
                wiped = method in _EVERY_WORD_TRAINED and (zero[1:] & zero[:-1]).any()
                return bool((right | zero).all() and not wiped)
        return True


def upgraded(manifest: Manifest) -> Manifest:
    """The manifest as format 2 lays it out, with the places that `Unchecked` takes."""

    def arrays(spans: dict[str, list[int]], part: int) -> Places:
        return {name: [f"{name}.{part}.npy", *span] for name, span in spans.items()}

    def tables(names: list[str], part: int, group: int = 0) -> Places:
        files = {name: f"{name}.{part}.parquet" for name in names}
        return {name: [file, group] for name, file in files.items() if file in manifest["files"]}

    editions = []
    for entry in manifest["editions"]:
        part, group = entry["part"], entry["group"]
        vectors = arrays(entry["arrays"] | entry["extras"], part) | tables(["words"], part, group)
        text = {name: vectors.pop(name) for name in ("tokens", "offsets")}
        text |= tables(["vocabulary", "sentences"], part, group)
        editions.append(entry | {"text": text, "vectors": vectors})
    first = manifest["editions"][0]["part"]
    whole = {"tables": tables(["ids", "concepts"], first), "targets": arrays(manifest["extras"], first)}
    return manifest | whole | {"editions": editions, "derived": []}
