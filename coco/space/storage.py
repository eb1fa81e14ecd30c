"""A space as a folder: a JSON manifest, memory-mapped arrays and Parquet. Nothing is pickled.

A save writes files under names that the folder does not use yet, and then replaces the manifest, so the
folder holds a whole space at every moment. Loading reads an edition when it is first used.
"""

import hashlib
import json
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from coco.alignment.links import Links
from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.atomic import new_folder, writing
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track
from coco.plumbing.store import FILE_NAME, Reader, Writer, reading
from coco.space.link_vectors import rebuilt
from coco.space.targets import Targets
from coco.space.trained import Trained
from coco.space.vectors import WordVectors

FORMAT = 1
MANIFEST = "coco-space.json"

T = TypeVar("T")
S = TypeVar("S", bound=Trained)
Entry = dict[str, Any]


def is_space(folder: str | Path) -> bool:
    return (Path(folder).expanduser() / MANIFEST).is_file()


def save(space: Trained, folder: str | Path) -> None:
    """Write the space to `folder`, whole or not at all. Only an earlier space is ever replaced."""
    from filelock import FileLock

    target = Path(folder).expanduser().resolve()
    # Saves to one folder take turns.
    with writing(target), FileLock(target / ".lock") if is_space(target) else nullcontext():
        earlier = [found for path in target.glob("*") if (found := FILE_NAME.fullmatch(path.name))]
        shift = max((int(found[2]) for found in earlier), default=0)
        with new_folder(target, MANIFEST) as new:
            manifest = _write(space, new, shift, target)
            manifest["files"] = {path.name: path.stat().st_size for path in sorted(new.iterdir())}
            (new / MANIFEST).write_text(json.dumps(manifest, default=np.generic.item), encoding="utf-8")
        for found in earlier:
            with suppress(OSError):  # Windows keeps a file that is open; the next save removes it
                (target / found[0]).unlink()


def _write(space: Trained, new: Path, shift: int, target: Path) -> dict[str, Any]:
    """Write the space's files and return its manifest. Editions that are on disk already are only copied."""
    tables, added = space.by_edition, set()
    while isinstance(tables, ChainMap):  # editions were added to a space
        added |= set(tables.maps[0])
        tables = tables.maps[-1]
    stored = tables.stored if isinstance(tables, _OnDemand) and tables.stored.reader.intact() else None
    if stored and ("citation" in stored.manifest["settings"] or added & set(stored.entries)):
        stored = None
    kept = []
    if stored:
        stored.reader.copy(new, shift, moving=stored.folder == target)
        kept = [entry | {"part": entry["part"] + shift} for entry in stored.entries.values()]
    part = 1 + max((entry["part"] for entry in kept), default=shift)
    fresh = space.corpus.select(space.editions[len(kept) :])
    fingerprint = fresh.fingerprint()
    with ExitStack() as files:
        writer = Writer(new, part, files)
        written = [
            _write_edition(writer, name, space.by_edition[name], fresh.parts[name])
            | {"part": part, "group": group}
            for group, name in enumerate(track(fresh.editions, "Saving"))
        ]
        if stored:
            extras, before = stored.manifest["extras"], stored.manifest["corpus"]["fingerprint"]
            fingerprint = hashlib.sha256((before + fingerprint).encode()).hexdigest() if written else before
        else:  # what belongs to no one edition goes in the first edition's part
            extras = writer.arrays(space.targets.to_arrays() if space.targets else {})
            writer.rows("ids", pa.table({"id": pa.array(space.corpus.ids, pa.string())}))
            if space.concepts is not None:
                writer.rows("concepts", space.concepts.table)
    corpus = space.corpus
    return {
        "format": FORMAT,
        "method": space.method,
        "settings": dict(space.settings),
        "corpus": {
            "fingerprint": fingerprint,
            "sentences": len(corpus),
            "credit": corpus.credit,
            "notes": corpus.notes,
        },
        "extras": extras,
        "editions": kept + written,
    }


def _write_edition(writer: Writer, name: str, table: WordVectors, text: Edition) -> Entry:
    writer.rows("words", pa.table({"word": table.vocabulary, "count": table.counts, "weight": table.weights}))
    writer.rows("vocabulary", pa.table({"word": text.vocabulary}))
    writer.rows("sentences", pa.table({"text": text.read_text()}))
    arrays = table.to_arrays() | {"tokens": text.tokens, "offsets": text.offsets}
    return {
        "name": name,
        "tokenizer": asdict(text.tokenizer),
        "arrays": writer.arrays(arrays),
        "extras": {},
    }


def read_manifest(folder: str | Path) -> dict[str, Any]:
    """What a saved space says of itself, without opening its vectors."""
    path = Path(folder).expanduser() / MANIFEST
    if not path.is_file():
        raise CocoError(f"{folder} is not a saved space: {path} is missing.")
    with reading(path):
        manifest = json.loads(path.read_bytes())
        if manifest["format"] != FORMAT:
            raise CocoError(f"{folder} is in format {manifest['format']}. Upgrade Coco to open it.")
    return manifest


def load(kind: type[S], folder: str | Path) -> S:
    """Open a space that `Space.save` wrote."""
    manifest, folder = read_manifest(folder), Path(folder).expanduser().resolve()
    with reading(folder / MANIFEST):
        reader, about = Reader(folder, manifest["files"]), manifest["corpus"]
        stored = _Stored(folder, manifest, {entry["name"]: entry for entry in manifest["editions"]}, reader)
        first = manifest["editions"][0]["part"]
        corpus = Corpus(
            reader.rows("ids", first)["id"].to_pylist(),
            _OnDemand(stored, stored.edition),
            tuple(Note(*note) for note in about["notes"]),
            about["credit"],
        )
        links, settings = Links(corpus), dict(manifest["settings"])
        distorted = settings.pop("citation", None) is not None

        def vectors(name: str) -> WordVectors:
            return rebuilt(stored.table(name), links, name, settings) if distorted else stored.table(name)

        return kind(
            corpus,
            _OnDemand(stored, vectors),
            manifest["method"],
            settings,
            Targets.from_arrays(reader.arrays(manifest["extras"], first)),
            lambda: Concepts(reader.rows("concepts", first)) if ("concepts", first) in reader.files else None,
            links.derived,
        )


@dataclass(frozen=True)
class _Stored:
    """The editions of a saved space."""

    folder: Path
    manifest: dict[str, Any]
    entries: dict[str, Entry]
    reader: Reader

    def _rows(self, name: str, entry: Entry) -> pa.Table:
        return self.reader.rows(name, entry["part"], entry["group"])

    def table(self, name: str) -> WordVectors:
        entry = self.entries[name]
        with reading(self.folder / MANIFEST):
            words, arrays = self._rows("words", entry), self.reader.arrays(entry["arrays"], entry["part"])
            if len(words) != len(arrays["vectors"]):
                raise ValueError("wrong number of vectors")
            return WordVectors.from_arrays(
                words["word"].combine_chunks(),
                words["count"].to_numpy(),
                words["weight"].to_numpy(),
                arrays | self.reader.arrays(entry["extras"], entry["part"]),
            )

    def edition(self, name: str) -> Edition:
        entry = self.entries[name]
        with reading(self.folder / MANIFEST):
            vocabulary = self._rows("vocabulary", entry)["word"].combine_chunks()
            arrays = self.reader.arrays(entry["arrays"], entry["part"])
            tokens, offsets = arrays["tokens"], arrays["offsets"]
            tokenizer = Tokenizer.from_saved(entry["tokenizer"])
        # Compiled kernels index with these arrays, unchecked.
        with reading(self.reader.paths["tokens", entry["part"]]):
            if len(tokens) and not 0 <= tokens.min() <= tokens.max() < len(vocabulary):
                raise ValueError("token out of range")
        with reading(self.reader.paths["offsets", entry["part"]]):
            if offsets[0] != 0 or offsets[-1] != len(tokens) or (np.diff(offsets) < 0).any():
                raise ValueError("offsets out of order")
        return Edition(
            vocabulary,
            tokens,
            offsets,
            tokenizer,
            lambda: self._rows("sentences", entry)["text"].combine_chunks(),
        )


class _OnDemand(Mapping[str, T]):
    """A value for each stored edition, read on first use."""

    def __init__(self, stored: _Stored, read: Callable[[str], T]) -> None:
        self.stored, self.read = stored, cache(read)

    def __reduce__(self) -> tuple[type, tuple[dict[str, T]]]:
        """A cluster's workers cannot read this machine's files, so they get the values."""
        return dict, (dict(self),)

    def __getitem__(self, name: str) -> T:
        return self.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self.stored.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored.entries)

    def __len__(self) -> int:
        return len(self.stored.entries)
