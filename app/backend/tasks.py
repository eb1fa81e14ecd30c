"""What a `Job` does. Each task works in its scratch folder, and publishes only a finished result."""

import json
import pkgutil
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import coco
from backend.library import is_space
from backend.uploads import by_name
from coco import explore
from coco.plumbing.paths import safe_name, shelve


def _corpus(scratch: Path, source: str, reading: dict[str, Any]) -> coco.Corpus:
    """The corpus of a saved space, or whatever `read_corpus` makes of `source`."""
    if is_space(source):
        return coco.load(source).corpus
    reading = dict(reading)
    if name := reading.pop("name", ""):  # a folder of books gives its name to their edition
        source = str(shutil.copytree(source, scratch / "books" / safe_name(name)))
    return coco.read_corpus(source, **reading)


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = json.loads(table.to_json(orient="records"))
    return [row | {"detail": by_name(row["detail"])} if "detail" in row else row for row in rows]


def inspect_corpus(scratch: Path, source: str, reading: dict[str, Any]) -> dict[str, Any]:
    """A corpus's editions, size, fullest sentence and corpus check."""
    corpus = _corpus(scratch, source, reading)
    fullest = corpus.ids[np.sum([part.lengths > 0 for part in corpus.parts.values()], axis=0).argmax()]
    return {
        "editions": corpus.editions,
        "sentences": len(corpus),
        "tokens": sum(len(part.tokens) for part in corpus.parts.values()),
        "sample": {e: corpus.text(e, fullest) for e in corpus.editions[:4]},
        "directions": {e: corpus[e].direction for e in corpus.editions},
        "check": _records(coco.check_corpus(corpus)),
    }


def inspect_draft(scratch: Path, folder: str, source: str, reading: dict[str, Any]) -> dict[str, Any]:
    """How a draft fits a saved space: the tables of `check_draft`."""
    check = coco.check_draft(coco.load(folder), _corpus(scratch, source, reading))
    return {name: _records(table) for name, table in check._asdict().items()}


def note_lines(notes: Iterable[tuple]) -> list[str]:
    """What was left out or found amiss, a line for each (edition, problem, detail)."""
    return [
        f"{explore.edition_label(edition)}, {problem}: {detail}" if edition else f"{problem}: {detail}"
        for edition, problem, detail, *_ in notes
    ]


def train_space(
    scratch: Path, source: str, reading: dict[str, Any], name: str, **training: Any
) -> dict[str, Any]:
    """Train a space for the library."""
    origin = coco.load(source) if is_space(source) else _corpus(scratch, source, reading)
    space = coco.train(origin, output=scratch / "space", **training)
    notes = note_lines(space.corpus.notes)
    space.close()
    name = shelve(scratch / "space", name)
    return {
        "message": f"{name} is ready, and saved.",
        "go": {"page": "translate", "space": name},
        "notes": notes,
    }


def train_demo(scratch: Path, source: str) -> dict[str, Any]:
    """Train the first space. It opens by itself, so there is only something to say if it has no teacher."""
    space = coco.train(_corpus(scratch, source, {}), teacher="auto", output=scratch / "space")
    missing = [note.detail for note in space.corpus.notes if note.problem == "no teacher"]
    space.close()
    name = shelve(scratch / "space", f"{Path(source).name}-consensus")
    message = " ".join(["The demo space is ready.", *missing]) if missing else ""
    return {"message": message, "go": {"page": "translate", "space": name}}


def extend_space(
    scratch: Path, folder: str, source: str, reading: dict[str, Any], name: str, in_place: bool = False
) -> dict[str, Any]:
    """Add the editions of `source` to the saved space `name`, or to a copy of it for the library."""
    draft = _corpus(scratch, source, reading)
    space = coco.update(
        folder, lambda old: coco.add_edition(old, draft), None if in_place else scratch / "space"
    )
    notes = note_lines(note for note in space.corpus.notes if note.edition in draft.editions)
    newest = space.settings["added"][-1]
    space.close()
    name = name if in_place else shelve(scratch / "space", name)
    return {
        "message": f"{name} now has {', '.join(map(explore.edition_label, draft.editions))}, and is saved.",
        "go": {"page": "review", "space": name, "to": newest},
        "notes": notes,
    }


def concepts_of(space: coco.Space) -> coco.Concepts:
    """The concepts that a space trained on or, if it used none, those of its corpus."""
    return coco.induce_concepts(space.corpus) if space.concepts is None else space.concepts


def compute_table(scratch: Path, folder: str, function: str, settings: dict[str, Any], file: str) -> None:
    """Save `function(space or classifier, **settings)`, a DataFrame or Concepts, as Parquet."""
    subject = coco.load(folder) if is_space(folder) else coco.load_classifier(folder)
    result = pkgutil.resolve_name(function)(subject, **settings)
    pq.write_table(result.table if isinstance(result, coco.Concepts) else pa.table(result), scratch / "new")
    _publish(scratch / "new", Path(file))


def compute_report(scratch: Path, function: str, settings: dict[str, Any], file: str) -> None:
    """Save what another task returns, as JSON."""
    (scratch / "new").write_text(json.dumps(pkgutil.resolve_name(function)(scratch, **settings)))
    _publish(scratch / "new", Path(file))


def _publish(new: Path, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    new.replace(file)
