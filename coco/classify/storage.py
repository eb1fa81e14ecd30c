"""A classifier as records in a store, with the space that it sits on if it has one."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from coco.classify.features import Features, gram_hashes
from coco.classify.scorers import BagScorer, Scorer, SpaceScorer, SumScorer
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.records import Reader, Record, Writer, reading
from coco.plumbing.store import Manifest, Store
from coco.space.space import Space
from coco.space.space import load as load_space
from coco.space.storage import SPACES, read_space, write_space

if TYPE_CHECKING:
    from coco.classify.model import Classifier

_PLAIN = ("source", "form", "independent", "sharpness", "threshold", "settings")
_STRINGS, _NUMBERS = pa.large_list(pa.string()), pa.large_list(pa.float32())
_COLUMNS = {
    "words": _STRINGS,
    "glosses": _STRINGS,
    "pieces": _STRINGS,
    "rarity": _NUMBERS,
    "weights": _NUMBERS,
}


def _listed(folder: Path, manifest: Manifest) -> list[str]:
    """Format 1 names one Parquet file, or a space in a subfolder."""
    if manifest["format"] > 1:
        return list(manifest["files"])
    data = manifest["data"]
    if not SPACES.holds(folder / data):
        return [data]
    return [f"{data}/{name}" for name in [*SPACES.manifest(folder / data)["files"], SPACES.marker]]


CLASSIFIERS = Store("classifier", format=2, listed=_listed)
MANIFEST = CLASSIFIERS.marker
read_manifest, delete = CLASSIFIERS.manifest, CLASSIFIERS.delete


def save(model: Classifier, folder: str | Path) -> None:
    """Write the classifier to `folder`, whole or not at all. Only an earlier classifier is replaced."""
    CLASSIFIERS.save(folder, partial(_write, model))


def _write(model: Classifier, writer: Writer) -> Manifest:
    manifest = {name: getattr(model, name) for name in _PLAIN}
    manifest |= {"classes": model.classes_.tolist(), "bias": model.bias.tolist()}
    manifest["trials"] = model.trials.to_dict("list")
    manifest["held_out"], scorer = model.held_out, model.scorer
    for part in (scorer.bags, scorer.vectors) if isinstance(scorer, SumScorer) else (scorer,):
        if isinstance(part, SpaceScorer):
            manifest |= {"space": write_space(part.space, writer), "weights": part.weights.tolist()}
        elif isinstance(part, BagScorer):
            manifest["editions"] = [_write_bag(part, name, writer) for name in part.editions]
    return manifest


def _write_bag(scorer: BagScorer, name: str, writer: Writer) -> Manifest:
    found = scorer.features[name]
    row = found.words, found.glosses, found.pieces, found.rarity, scorer.weights[name].ravel()
    schema = pa.schema(_COLUMNS | ({"pieces": pa.large_list(pa.uint64())} if found.kind == "grams" else {}))
    record = writer.write({"weights": pa.table([[values] for values in row], schema=schema)})
    return {"name": name, "kind": found.kind, "tokenizer": asdict(found.tokenizer), "record": record}


def load(kind: type[Classifier], folder: str | Path) -> Classifier:
    manifest, reader = CLASSIFIERS.open(folder)
    with reading(reader.folder / MANIFEST):
        labels = len(manifest["classes"])
        scorer: Scorer
        if "weights" in manifest:
            space = _read_space(manifest, reader)
            weights = np.array(manifest["weights"], np.float32).reshape(space.dimensions, labels)
            scorer = SpaceScorer(space, weights)
            if "editions" in manifest:
                scorer = SumScorer(_read_bags(manifest, reader, labels), scorer)
        else:
            scorer = _read_bags(manifest, reader, labels)
        scorer.tokenizer(manifest["source"])  # fails if the source is not among the editions
        return kind(
            classes_=np.array(manifest["classes"]),
            scorer=scorer,
            bias=np.array(manifest["bias"], float).reshape(labels),
            trials=pd.DataFrame(manifest["trials"]),
            held_out=manifest.get("held_out"),  # format 1 has only the scores of its trials
            **{name: manifest[name] for name in _PLAIN},
        )


def _read_space(manifest: Manifest, reader: Reader) -> Space:
    if manifest["format"] == 1:
        return load_space(reader.folder / Path(manifest["data"]).name)
    return read_space(Space, manifest["space"] | {"format": 2, "files": manifest["files"]}, reader)


def _read_bags(manifest: Manifest, reader: Reader, labels: int) -> BagScorer:
    editions: list[dict[str, Any]] = manifest["editions"]
    if manifest["format"] == 1:  # one file, with a row group for each edition
        path = reader.folder / Path(manifest["data"]).name
        with reading(path):
            reader = Reader(reader.folder, {path.name: path.stat().st_size})
        editions = [entry | {"record": {"weights": [path.name, row]}} for row, entry in enumerate(editions)]
    features, weights = {}, {}
    for entry in editions:
        row = Record(reader, entry["record"])["weights"]
        words, glosses, pieces, rarity, flat = (row[column][0].values for column in _COLUMNS)
        if entry["kind"] == "grams" and pa.types.is_string(pieces.type):  # as format 1 saved them
            grams = pieces.to_pylist()
            pieces = gram_hashes(grams, np.array([len(gram) for gram in grams]), ("", ""))[1]
        tokenizer = Tokenizer.from_saved(entry["tokenizer"])
        rarity = rarity.to_numpy().reshape(len(pieces))
        features[entry["name"]] = Features(entry["kind"], tokenizer, words, pieces, rarity, glosses)
        weights[entry["name"]] = flat.to_numpy().reshape(len(pieces), labels)
    return BagScorer(features, weights)
