"""A space as a folder: a JSON manifest, memory-mapped arrays and Parquet. Nothing is pickled.

Every file holds all editions, one after another. Loading opens the files and reads an edition when it is
first used, so a large space opens at once and stays whole even if its folder is replaced meanwhile.
"""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coco.atomic import new_folder
from coco.concepts.table import Concepts
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.tokenizer import Tokenizer
from coco.errors import CocoError
from coco.progress import track
from coco.space.space import Space
from coco.space.table import Table

FORMAT = 1
MANIFEST = "coco-space.json"

T = TypeVar("T")


def save(space: Space, folder: str | Path) -> None:
    with new_folder(folder, MANIFEST) as new:
        with ExitStack() as files:
            writer = _Writer(new, files)
            editions = [
                _write_edition(writer, name, space.tables[name], space.corpus.parts[name])
                for name in track(space.editions, "Saving")
            ]
            writer.rows("ids", pa.table({"id": pa.array(space.corpus.ids, pa.string())}))
            if space.concepts is not None:
                writer.rows("concepts", space.concepts.table)
            extras = {name: writer.array(name, array) for name, array in space.extras.items()}
        manifest = {
            "format": FORMAT,
            "method": space.method,
            "settings": dict(space.settings),
            "corpus": {
                "fingerprint": space.corpus.fingerprint(),
                "sentences": len(space.corpus),
                "credit": space.corpus.credit,
                "notes": space.corpus.notes,
            },
            "files": {path.name: path.stat().st_size for path in sorted(new.iterdir())},
            "extras": extras,
            "editions": editions,
        }
        (new / MANIFEST).write_text(json.dumps(manifest, default=np.generic.item), encoding="utf-8")


def _write_edition(writer: "_Writer", name: str, table: Table, part: Edition) -> dict[str, Any]:
    writer.rows("words", pa.table({"word": table.vocabulary, "count": table.counts, "weight": table.weights}))
    writer.rows("vocabulary", pa.table({"word": part.vocabulary}))
    writer.rows("sentences", pa.table({"text": part.read_text()}))
    arrays = {"vectors": table.codes, "centres": table.centre, "tokens": part.tokens, "offsets": part.offsets}
    return {
        "name": name,
        "tokenizer": asdict(part.tokenizer),
        "arrays": {key: writer.array(key, array) for key, array in arrays.items()},
        "extras": {key: writer.array(key, array) for key, array in table.extras.items()},
    }


class _Writer:
    """Appends to the files of a new space."""

    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.folder, self.files = folder, files
        self.tables: dict[str, pq.ParquetWriter] = {}
        self.lengths: dict[str, int] = {}

    def rows(self, name: str, table: pa.Table) -> None:
        """Append one row group to `name`.parquet."""
        if name not in self.tables:
            path = self.folder / f"{name}.parquet"
            options = {"compression": "zstd", "write_page_checksum": True, "write_statistics": False}
            self.tables[name] = self.files.enter_context(pq.ParquetWriter(path, table.schema, **options))
        self.tables[name].write_table(table, row_group_size=max(len(table), 1))

    def array(self, name: str, array: np.ndarray) -> tuple[int, int]:
        """Append rows to `name`.npy, whose header leaves room to grow, and say where they are."""
        start = self.lengths.get(name, 0)
        self.lengths[name] = end = start + len(array)
        header = {"descr": array.dtype.str, "fortran_order": False, "shape": (end, *array.shape[1:])}
        with open(self.folder / f"{name}.npy", "r+b" if start else "wb") as file:
            np.lib.format.write_array_header_1_0(file, header)
            file.seek(0, 2)
            file.write(np.ascontiguousarray(array).data)
        return start, end


def read_manifest(folder: str | Path) -> dict[str, Any]:
    """What a saved space says of itself, without opening its vectors."""
    path = Path(folder).expanduser() / MANIFEST
    if not path.is_file():
        raise CocoError(f"{folder} is not a saved space: {path} is missing.")
    with _reading(path):
        manifest = json.loads(path.read_bytes())
        if manifest["format"] != FORMAT:
            raise CocoError(f"{folder} is in format {manifest['format']}. Upgrade Coco to open it.")
    return manifest


def load(folder: str | Path) -> Space:
    """Open a space that `Space.save` wrote."""
    manifest, folder = read_manifest(folder), Path(folder).expanduser()
    with _reading(folder / MANIFEST):
        reader = _Reader(folder, manifest["files"])
        entries = {entry["name"]: (group, entry) for group, entry in enumerate(manifest["editions"])}
        about = manifest["corpus"]
        corpus = Corpus(
            reader.rows("ids")["id"].to_pylist(),
            _OnDemand(entries, lambda name: reader.edition(*entries[name])),
            tuple(Note(*note) for note in about["notes"]),
            about["credit"],
        )
        return Space(
            corpus,
            _OnDemand(entries, lambda name: reader.table(*entries[name])),
            manifest["method"],
            manifest["settings"],
            reader.arrays(manifest["extras"]),
            lambda: Concepts(reader.rows("concepts")) if "concepts.parquet" in reader.files else None,
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except CocoError:
        raise
    except FileNotFoundError as error:
        raise CocoError(f"{path} is missing. Restore it, or train the space again.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise CocoError(f"{path} is damaged. Restore it, or train the space again.") from error


class _Reader:
    """The open files of a saved space."""

    def __init__(self, folder: Path, sizes: Mapping[str, int]) -> None:
        self.folder, self.lock = folder, threading.Lock()
        self.files: dict[str, Any] = {}
        for name, size in sizes.items():
            path = folder / Path(name).name
            with _reading(path):
                if path.stat().st_size != size:
                    raise ValueError("wrong size")
                if path.suffix == ".npy":
                    self.files[name] = np.asarray(np.lib.format.open_memmap(path, "r"))
                else:
                    self.files[name] = pq.ParquetFile(path, page_checksum_verification=True)

    def rows(self, name: str, group: int = 0) -> pa.Table:
        with self.lock, _reading(self.folder / f"{name}.parquet"):
            return self.files[f"{name}.parquet"].read_row_group(group, use_threads=False)

    def arrays(self, spans: Mapping[str, tuple[int, int]]) -> dict[str, np.ndarray]:
        return {name: self.files[f"{name}.npy"][start:end] for name, (start, end) in spans.items()}

    def table(self, group: int, entry: dict[str, Any]) -> Table:
        with _reading(self.folder / MANIFEST):
            words, arrays = self.rows("words", group), self.arrays(entry["arrays"])
            if len(words) != len(arrays["vectors"]):
                raise ValueError("wrong number of vectors")
            return Table(
                words["word"].combine_chunks(),
                words["count"].to_numpy(),
                words["weight"].to_numpy(),
                arrays["vectors"],
                arrays["centres"],
                self.arrays(entry["extras"]),
            )

    def edition(self, group: int, entry: dict[str, Any]) -> Edition:
        with _reading(self.folder / MANIFEST):
            vocabulary = self.rows("vocabulary", group)["word"].combine_chunks()
            arrays = self.arrays(entry["arrays"])
            tokens, offsets = arrays["tokens"], arrays["offsets"]
            tokenizer = Tokenizer(**entry["tokenizer"] | {"clitics": tuple(entry["tokenizer"]["clitics"])})
        # Compiled kernels index with these arrays, unchecked.
        with _reading(self.folder / "tokens.npy"):
            if len(tokens) and not 0 <= tokens.min() <= tokens.max() < len(vocabulary):
                raise ValueError("token out of range")
        with _reading(self.folder / "offsets.npy"):
            if offsets[0] != 0 or offsets[-1] != len(tokens) or (np.diff(offsets) < 0).any():
                raise ValueError("offsets out of order")
        return Edition(
            vocabulary,
            tokens,
            offsets,
            tokenizer,
            lambda: self.rows("sentences", group)["text"].combine_chunks(),
        )


class _OnDemand(Mapping[str, T]):
    """A mapping whose values are read on first use."""

    def __init__(self, names: Iterable[str], read: Callable[[str], T]) -> None:
        self.names, self.read = dict.fromkeys(names), cache(read)

    def __getitem__(self, name: str) -> T:
        return self.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)
