"""A classifier as a folder: a JSON manifest, with Parquet or the space it sits on. Nothing is pickled."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from coco.classify.features import Features
from coco.classify.model import Classifier
from coco.classify.scorers import BagScorer, SpaceScorer
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.atomic import new_folder
from coco.plumbing.errors import CocoError
from coco.space.space import load

FORMAT = 1
MANIFEST = "coco-classifier.json"
_DATA = re.compile(r"space-\d+|weights-\d+\.parquet")  # the Parquet file has a row for each edition
_PLAIN = ("source", "form", "independent", "sharpness", "threshold", "settings")
_STRINGS, _NUMBERS = pa.large_list(pa.string()), pa.large_list(pa.float32())
_COLUMNS = {
    "words": _STRINGS,
    "glosses": _STRINGS,
    "pieces": _STRINGS,
    "rarity": _NUMBERS,
    "weights": _NUMBERS,
}


def save_classifier(model: Classifier, folder: str | Path) -> None:
    manifest = {"format": FORMAT, **{name: getattr(model, name) for name in _PLAIN}}
    manifest |= {"classes": model.classes_.tolist(), "bias": model.bias.tolist()}
    manifest["trials"] = model.trials.to_dict("list")
    # The data get a name that the folder does not use yet, so it holds a whole classifier at every moment.
    earlier = [path for path in Path(folder).expanduser().glob("*") if _DATA.fullmatch(path.name)]
    number = 1 + max((int(path.stem.partition("-")[2]) for path in earlier), default=0)
    with new_folder(folder, MANIFEST) as new:
        if isinstance(model.scorer, SpaceScorer):
            manifest |= {"data": f"space-{number}", "weights": model.scorer.weights.tolist()}
            model.scorer.space.save(new / manifest["data"])
        else:
            manifest["data"] = f"weights-{number}.parquet"
            manifest["editions"] = _write_bags(model.scorer, new / manifest["data"])
        (new / MANIFEST).write_text(json.dumps(manifest, default=np.generic.item), encoding="utf-8")
    for path in earlier:
        with suppress(OSError):  # Windows keeps what is open; the next save removes it
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _write_bags(scorer: BagScorer, path: Path) -> list[dict[str, Any]]:
    schema = pa.schema(_COLUMNS)
    with pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True) as writer:
        for name, found in scorer.features.items():
            row = found.words, found.glosses, found.pieces, found.rarity, scorer.weights[name].ravel()
            writer.write_table(pa.table([[values] for values in row], schema=schema))
    return [
        {"name": name, "kind": found.kind, "tokenizer": asdict(found.tokenizer)}
        for name, found in scorer.features.items()
    ]


def load_classifier(folder: str | Path) -> Classifier:
    """Open a classifier that `Classifier.save` wrote."""
    folder = Path(folder).expanduser()
    if not (folder / MANIFEST).is_file():
        raise CocoError(f"{folder} is not a saved classifier: {folder / MANIFEST} is missing.")
    try:
        return _read(folder)
    except CocoError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise CocoError(
            f"The classifier in {folder} is damaged or incomplete. Restore it, or train it again."
        ) from error


def _read(folder: Path) -> Classifier:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise CocoError(f"{folder} is in format {manifest['format']}. Upgrade Coco to open it.")
    labels, data = len(manifest["classes"]), folder / Path(manifest["data"]).name
    scorer: BagScorer | SpaceScorer
    if "weights" in manifest:
        space = load(data)
        scorer = SpaceScorer(
            space, np.array(manifest["weights"], np.float32).reshape(space.dimensions, labels)
        )
    else:
        scorer = _read_bags(data, manifest["editions"], labels)
    scorer.tokenizer(manifest["source"])  # fails if the source is not among the editions
    return Classifier(
        classes_=np.array(manifest["classes"]),
        scorer=scorer,
        bias=np.array(manifest["bias"], float).reshape(labels),
        trials=pd.DataFrame(manifest["trials"]),
        **{name: manifest[name] for name in _PLAIN},
    )


def _read_bags(path: Path, editions: list[dict[str, Any]], labels: int) -> BagScorer:
    features, weights = {}, {}
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        for group, entry in enumerate(editions):
            row = file.read_row_group(group)
            words, glosses, pieces, rarity, flat = (row[column][0].values for column in _COLUMNS)
            tokenizer = Tokenizer.from_saved(entry["tokenizer"])
            rarity = rarity.to_numpy().reshape(len(pieces))
            features[entry["name"]] = Features(entry["kind"], tokenizer, words, pieces, rarity, glosses)
            weights[entry["name"]] = flat.to_numpy().reshape(len(pieces), labels)
    return BagScorer(features, weights)
