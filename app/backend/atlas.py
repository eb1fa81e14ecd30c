"""The job that gives the atlas a hundred languages."""

from pathlib import Path
from typing import Any

import coco
from backend.tasks import note_lines
from coco.plumbing.paths import shelve

DATASET = "bible-corpus"


def train_hundred(scratch: Path) -> dict[str, Any]:
    """Train on the New Testament of bible-corpus, which nearly all its editions have, and find its pairs."""
    corpus = coco.read_corpus(DATASET)
    space = coco.train(corpus.keep(verse for verse in corpus.ids if "40" <= verse[:2] <= "66"))
    source = coco.default_edition(space.editions)
    coco.explore.colexifications(space, source)  # they are saved with the space
    space.save(scratch / "space")
    notes = note_lines(space.corpus.notes)
    space.close()
    name = shelve(scratch / "space", DATASET)
    go = {"page": "atlas", "space": name, "from": source}
    return {"message": f"{name} is ready, and saved.", "go": go, "notes": notes}
