"""The jobs that train classifiers for the library, and what the Classify page reads from files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import coco
from backend.library import shelve_classifier
from coco import evaluate
from coco.classify.inputs import beside


def train_labelled(
    scratch: Path, folder: str, file: str, reading: dict[str, str], source: str, targets: list[str]
) -> dict[str, Any]:
    """Learn the labels of an uploaded table, on the space in `folder`."""
    texts, labels = coco.read_labelled(file, **reading)
    model = coco.train_classifier(
        coco.load(folder), texts, labels, source, method="combined", targets=targets
    )
    lost = [name for name in targets if name not in model.editions]
    notes = [f"{name} was left out: it translates no sentence of {source}." for name in lost]
    return _keep(model, scratch, Path(file).stem) | {"notes": notes}


def train_genres(scratch: Path, folder: str, source: str, targets: list[str]) -> dict[str, Any]:
    """Learn the genres of a Bible's passages, and keep the accuracy in each edition among the settings.

    It is the joint model alone, because the space has seen the test passages.
    """
    corpus = coco.load(folder).corpus.select([source, *targets])
    labels = evaluate.genre_passages(corpus)
    model = evaluate.train_on(evaluate.parallel_part(corpus, labels), corpus, labels, source, method="joint")
    scores = evaluate.transfer(model, corpus, labels, model.editions).dropna(subset="score").round(1)
    settings = {**model.settings, "test_scores": scores.to_dict("list")}
    return _keep(replace(model, settings=settings), scratch, "genres")


def _keep(model: "coco.Classifier", scratch: Path, name: str) -> dict[str, Any]:
    model.save(scratch / "classifier")
    name = shelve_classifier(scratch / "classifier", name)
    message = f"The classifier {name} is ready, and saved."
    return {"message": message, "go": {"page": "classify", "classifier": name}}


def read_file(_: object, file: str, column: str | None, encoding: str) -> tuple[pd.DataFrame, str]:
    return coco.read_texts(file, column, encoding)


def read_examples(_: object, file: str, reading: dict[str, str]) -> tuple[list[str], list]:
    return coco.read_labelled(file, **reading)


def classify_file(
    model: "coco.Classifier", file: str, column: str, encoding: str, edition: str
) -> pd.DataFrame:
    """A row of predictions for each row of the file."""
    texts = coco.read_texts(file, column, encoding)[0][column]
    return model.classify(texts, edition or None).drop(columns="text")


def labelled_file(file: str, column: str, encoding: str, predictions: pd.DataFrame) -> pd.DataFrame:
    """The file's own rows and columns, with what `classify_file` found beside them."""
    return beside(coco.read_texts(file, column, encoding)[0], predictions)
