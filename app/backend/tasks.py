"""What a `Job` does. Each task works in its scratch folder, and publishes only a finished result."""

import pkgutil
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import coco
from coco.plumbing.atomic import new_file
from coco.plumbing.paths import shelve
from coco.space.storage import is_space


def _corpus(source: str, reading: dict[str, Any]) -> coco.Corpus:
    """The corpus of a saved space, or whatever `read_corpus` makes of `source`."""
    if is_space(source):
        return coco.load(source).corpus
    return coco.read_corpus(source, **reading)


def inspect_corpus(scratch: Path, source: str, reading: dict[str, Any]) -> dict[str, Any]:
    """A corpus's editions, size, credit, first full sentence and corpus check."""
    corpus = _corpus(source, reading)
    fullest = corpus.ids[np.sum([part.lengths > 0 for part in corpus.parts.values()], axis=0).argmax()]
    return {
        "editions": corpus.editions,
        "sentences": len(corpus),
        "tokens": sum(len(part.tokens) for part in corpus.parts.values()),
        "credit": corpus.credit,
        "sample": {e: corpus.text(e, fullest) for e in corpus.editions[:4]},
        "check": coco.check_corpus(corpus).to_json(orient="records"),
    }


def train_space(
    scratch: Path, source: str, reading: dict[str, Any], name: str, **training: Any
) -> dict[str, Any]:
    """Train a space for the library."""
    coco.train(_corpus(source, reading), output=scratch / "space", **training)
    name = shelve(scratch / "space", name)
    return {"message": f"{name} is ready, and saved.", "go": {"page": "translate", "space": name}}


def train_demo(scratch: Path, source: str) -> dict[str, Any]:
    return train_space(scratch, source, {}, f"{Path(source).name}-consensus")


def extend_space(
    scratch: Path, folder: str, source: str, reading: dict[str, Any], name: str
) -> dict[str, Any]:
    """Put a copy of a saved space, with the editions of `source` added, in the library."""
    coco.add_edition(coco.load(folder), _corpus(source, reading)).save(scratch / "space")
    name = shelve(scratch / "space", name)
    return {"message": f"{name} is ready, and saved.", "go": {"page": "translate", "space": name}}


def concepts_of(space: coco.Space) -> coco.Concepts:
    """The concepts that a space trained on or, if it used none, those of its corpus."""
    return coco.induce_concepts(space.corpus) if space.concepts is None else space.concepts


def compute_table(scratch: Path, folder: str, function: str, settings: dict[str, Any], file: str) -> None:
    """Save `function(space or classifier, **settings)`, a DataFrame or Concepts, as Parquet."""
    subject = coco.load(folder) if is_space(folder) else coco.load_classifier(folder)
    result = pkgutil.resolve_name(function)(subject, **settings)
    with new_file(file) as new:
        pq.write_table(result.table if isinstance(result, coco.Concepts) else pa.table(result), new)
