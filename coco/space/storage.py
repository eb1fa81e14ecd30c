"""A space as records in a store. Loading reads each record when it is first used."""

import gc
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from coco.alignment.links import Links
from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.tokenizer import Tokenizer
from coco.lexicon import index
from coco.plumbing.atomic import new_file
from coco.plumbing.cache import cache_folder, digest
from coco.plumbing.derived import Derived
from coco.plumbing.errors import CocoError
from coco.plumbing.on_demand import OnDemand, Saved, unread
from coco.plumbing.progress import track
from coco.plumbing.records import Places, Reader, Record, Writer, reading
from coco.plumbing.store import Manifest, Store
from coco.space import first_format
from coco.space.link_vectors import with_link_vectors
from coco.space.targets import Targets
from coco.space.trained import Trained
from coco.space.vectors import WordVectors

SPACES = Store("space", format=2)
MANIFEST = SPACES.marker
is_space, read_manifest = SPACES.holds, SPACES.manifest
_DECISIONS = "decisions.json"  # a reviewer's marks, which are the user's own and in no manifest


def save(space: Trained, folder: str | Path) -> None:
    """Write the space to `folder`, whole or not at all. Only an earlier space is ever replaced."""
    with SPACES.locked(folder) as target:
        SPACES.save(target, partial(write_space, space))
        if space.folder and (space.folder / _DECISIONS).is_file() and not (target / _DECISIONS).exists():
            with new_file(target / _DECISIONS) as new:
                shutil.copyfile(space.folder / _DECISIONS, new)


def load[S: Trained](kind: type[S], folder: str | Path) -> S:
    manifest, reader = SPACES.open(folder)
    with reading(reader.folder / MANIFEST):
        return read_space(kind, manifest, reader)


def update[S: Trained](
    kind: type[S], folder: str | Path, change: Callable[[S], S], output: str | Path | None
) -> S:
    read_manifest(folder)  # so that a mistyped name makes no folder
    with SPACES.locked(output or folder):
        save(change(load(kind, folder)), output or folder)
        return load(kind, output or folder)


def close(space: Trained) -> None:
    """Let go of a loaded space's files, so that Windows can delete them. It answers nothing afterwards."""
    for entry in (*unread(space.by_edition).values(), *unread(space.corpus.parts).values()):
        if isinstance(entry, Saved):
            entry.record.reader.close()
    space.derived.sets.clear()
    for name in vars(space).keys() - {field.name for field in fields(space)}:
        del vars(space)[name]
    # The answers that functions remember hold arrays from those files too.
    for name, module in sys.modules.copy().items():
        for value in list(vars(module).values()) if name.startswith("coco.") else ():
            if hasattr(type(value), "cache_clear"):
                value.cache_clear()
    gc.collect()


def delete(folder: str | Path) -> None:
    """Delete a saved space and what was cached for it. Other files in its folder stay."""
    if not is_space(folder):
        raise CocoError(f"{folder} is not a saved space, so it was left alone.")
    with suppress(CocoError), reading(Path(folder)):
        shutil.rmtree(cache_of(read_manifest(folder)), ignore_errors=True)
    SPACES.delete(folder)


def cache_of(manifest: Manifest) -> Path:
    """The folder for what is computed from a saved space."""
    # The fingerprint covers the tokens; the size tells apart texts that differ only in case or punctuation.
    size = sum(size for name, size in manifest["files"].items() if name.startswith("sentences."))
    return cache_folder(digest(manifest["corpus"]["fingerprint"], size))


def write_space(space: Trained, writer: Writer) -> Manifest:
    """Write the space's records and return its manifest. What is saved already is not read."""
    corpus, texts, vectors = space.corpus, unread(space.corpus.parts), unread(space.by_edition)
    editions = []
    for name in track(space.editions, "Saving"):
        saved = texts[name]
        tokenizer = saved.about["tokenizer"] if isinstance(saved, Saved) else asdict(saved.tokenizer)
        text = writer.write(_reusable(saved) or _text_record(corpus.parts[name]))
        words = writer.write(_reusable(vectors[name]) or _vector_record(space.by_edition[name]))
        editions.append({"name": name, "tokenizer": tokenizer, "text": text, "vectors": words})
    tables = {"ids": pa.table({"id": pa.array(corpus.ids, pa.string())})}
    if space.concepts is not None:
        tables["concepts"] = space.concepts.table
    about = {"fingerprint": _fingerprint(space), "sentences": len(corpus), "credit": corpus.credit}
    return {
        "method": space.method,
        "settings": dict(space.settings),
        "corpus": about | {"notes": corpus.notes, "checked": space.checked},
        "editions": editions,
        "tables": writer.write(tables),
        "targets": writer.write(space.targets.to_arrays() if space.targets else {}),
        "derived": [
            [kind, edition, writer.write(arrays, prefix=f"{kind.partition(':')[0]}_")]
            for (kind, edition), arrays in sorted(space.derived.sets.copy().items())
        ],
    }


def _reusable(entry: object) -> Record | None:
    return entry.record if isinstance(entry, Saved) and entry.record.reusable else None


def _fingerprint(space: Trained) -> str:
    """The corpus's fingerprint or, to spare reading the saved editions, a hash of how it came about."""
    entries = {name: entry for name, entry in unread(space.corpus.parts).items() if name in space.by_edition}
    origins = {name: entry.about["origin"] for name, entry in entries.items() if isinstance(entry, Saved)}
    fresh = space.corpus.select(name for name in entries if name not in origins).fingerprint()
    if not origins:
        return fresh
    fingerprint, editions = next(iter(origins.values()))
    sources = [origins[name][0] if name in origins else fresh for name in entries]
    whole = list(entries) == editions and set(sources) == {fingerprint}
    return fingerprint if whole else digest(list(entries), sources)


def _text_record(part: Edition) -> dict[str, Any]:
    """A long edition's text is not compressed, so that a few sentences can be read without the rest."""
    text: Any = part.read_text()
    record = {
        "vocabulary": pa.table({"word": part.vocabulary}),
        "tokens": part.tokens,
        "offsets": part.offsets,
    }
    if len(part.tokens) <= index.LONG:
        return record | {"sentences": pa.table({"text": text})}
    _, bounds, letters = text.cast(pa.large_string()).buffers()
    bounds = np.frombuffer(bounds, np.int64)[text.offset : text.offset + len(text) + 1]
    letters = np.frombuffer(letters, np.uint8)[bounds[0] : bounds[-1]]
    return record | {"sentences": letters, "sentence_bounds": bounds - bounds[0]}


def _text(saved: Record) -> pa.Array:
    if "sentence_bounds" not in saved:
        return saved["sentences"]["text"].combine_chunks()
    bounds, letters = saved["sentence_bounds"], saved["sentences"]
    with reading(saved.path("sentence_bounds")):
        _check_offsets(bounds, len(letters))
        return pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(letters))


def _check_offsets(offsets: np.ndarray, size: int) -> None:
    if offsets[0] != 0 or offsets[-1] != size or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("offsets out of order")


def _vector_record(vectors: WordVectors) -> dict[str, Any]:
    words = pa.table({"word": vectors.vocabulary, "count": vectors.counts, "weight": vectors.weights})
    return {"words": words, **vectors.to_arrays()}


def read_space[S: Trained](kind: type[S], manifest: Manifest, reader: Reader) -> S:
    """The inverse of `write_space`, given the manifest with its format and files."""
    record: Callable[[Places], Record] = partial(Record, reader)
    if manifest["format"] == 1:
        manifest = first_format.upgraded(manifest)
        record = partial(first_format.Unchecked, reader, manifest=manifest)
    about, settings, tables = manifest["corpus"], dict(manifest["settings"]), record(manifest["tables"])
    entries = {entry["name"]: entry for entry in manifest["editions"]}
    origin = {"origin": (about["fingerprint"], list(entries))}
    texts = {
        name: Saved(record(entry["text"]), partial(_edition, entry["tokenizer"]), entry | origin)
        for name, entry in entries.items()
    }
    notes = tuple(Note(*note[:3], *map(tuple, note[3:])) for note in about["notes"])
    corpus = Corpus(tables["ids"]["id"].to_pylist(), OnDemand(texts), notes, about["credit"])
    derived = Derived(sets={(kind, edition): record(at) for kind, edition, at in manifest["derived"]})
    derived.following(corpus.parts).cache_in(cache_of(manifest))
    settings.pop("citation", None)

    def word_vectors(name: str, saved: Record) -> WordVectors:
        with reading(reader.folder / MANIFEST):
            words = saved["words"]
            columns = words["word"].combine_chunks(), words["count"].to_numpy(), words["weight"].to_numpy()
            vectors = WordVectors.from_arrays(*columns, saved)
        return (
            with_link_vectors(vectors, Links(corpus, derived), name, settings) if vectors.duals else vectors
        )

    vectors = {
        name: Saved(record(entry["vectors"]), partial(word_vectors, name), entry)
        for name, entry in entries.items()
    }
    return kind(
        corpus,
        OnDemand(vectors),
        manifest["method"],
        settings,
        Targets.from_arrays({name: array.copy() for name, array in record(manifest["targets"]).items()}),
        lambda: Concepts(tables["concepts"]) if "concepts" in tables else None,
        derived,
        reader.folder,
        about.get("checked", False),
    )


def _edition(tokenizer: Mapping[str, Any], saved: Record) -> Edition:
    with reading(saved.reader.folder / MANIFEST):
        vocabulary, tokens, offsets = saved["vocabulary"]["word"], saved["tokens"], saved["offsets"]
        # Compiled loops index with these arrays, unchecked.
        with reading(saved.path("tokens")):
            if len(tokens) and tokens.view(np.uint32).max() >= len(vocabulary):  # or negative
                raise ValueError("token out of range")
        with reading(saved.path("offsets")):
            _check_offsets(offsets, len(tokens))
        return Edition(
            vocabulary.combine_chunks(),
            tokens,
            offsets,
            Tokenizer.from_saved(dict(tokenizer)),
            partial(_text, saved),
        )
