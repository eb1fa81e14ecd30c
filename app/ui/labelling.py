"""The Classify page's form for training a classifier."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import coco
import ui
from backend.classifiers import read_examples, read_file, train_genres, train_labelled
from coco import CocoError, evaluate
from ui import tag

TABLES = ["csv", "tsv", "xlsx", "xls", "ods"]
UPLOAD = 100  # megabytes
SHOWN = 20  # labels
AUTOMATIC = "/"  # in a menu; no file, folder or edition has this name
_HOW = (
    "Upload labelled texts: a CSV, TSV or Excel file with a column of texts and a column of labels."
    " For several labels in one row, put ; between them."
)


def passages(space: coco.Space, edition: str, split: str) -> tuple[list[str], list[str]]:
    return evaluate.documents(space.corpus, evaluate.genre_passages(space.corpus), edition, split)


def text_column(file: Path, key: str) -> tuple[pd.DataFrame, str, str]:
    """An upload's table, its column of texts and its encoding, with menus for the last two."""
    ui.reset_with(str(file), f"{key}-column", f"{key}-encoding", f"{key}-labels")
    left, right = st.columns(2)
    with right:
        encoding = ui.encoding_picker(
            f"{key}-encoding", disabled=file.suffix.lower() in (".xlsx", ".xls", ".ods")
        )
    table, likeliest = ui.ask(read_file, str(file), None, encoding)
    with left:
        column = ui.menu("Text column", list(table), f"{key}-column", likeliest)
    return table, column, encoding


def training_form() -> None:
    space, (left, right) = ui.space(), st.columns([2, 3], gap="large")
    task: Callable
    arguments: dict[str, Any]
    with left:
        files = ui.upload("A table of texts and their labels", "labelled", TABLES, max_upload_size=UPLOAD)
        if files:
            reading = _columns(files[0])
            texts, labels = ui.ask(read_examples, str(files[0]), reading)
            task, arguments = train_labelled, {"file": str(files[0]), "reading": reading}
            source = _source(space, files[0], texts)
        elif evaluate.is_bible(space.corpus):
            source = ui.edition_picker(space, "The example is labelled in", "from")
            texts, labels = ui.ask(passages, source, "train")
            task, arguments = train_genres, {}
        else:
            with right:
                ui.notice(_HOW)
            return
        targets = ui.editions_picker(space, "Learn for", "for", skip=source, all_up_to=24)
        arguments |= {"folder": str(ui.current().folder), "source": source, "targets": targets}
        busy = any(job.arguments == arguments for job in ui.running(task))
        if st.button("Train" if files else "Train the example", key="train", type="primary", disabled=busy):
            ui.start_job("Training a classifier", task, **arguments)
            st.rerun()
    with right:
        if not files:
            ui.notice(f"{_HOW} Or try this example: the genre of a passage.")
        _preview(texts, labels)


def _columns(file: Path) -> dict[str, str]:
    """The arguments of `read_labelled`. Without a choice of labels it takes the likeliest, or asks."""
    table, column, encoding = text_column(file, "labelled")
    options = [AUTOMATIC, *table.columns.drop(column)]
    label = ui.menu("Label column", options, "labelled-labels", AUTOMATIC, automatic("The likeliest"))
    return {"text": column, "label": "" if label == AUTOMATIC else label, "encoding": encoding}


def automatic(caption: str, others: Callable[[str], str] = str) -> Callable[[str], str]:
    """Captions for a menu that offers `AUTOMATIC`."""
    return lambda option: caption if option == AUTOMATIC else others(option)


def _source(space: coco.Space, file: Path, texts: list[str]) -> str:
    ui.reset_with((str(file), ui.current().name), "labelled-in")
    found = Counter(ui.ask(coco.recognise, texts[:: max(1, len(texts) // 200)])).most_common(1)
    usual = found[0][0] if found else None
    options = sorted(space.editions, key=ui.edition_label)
    if usual is None:
        ui.notice("These texts seem to be in none of this space's languages.", "warning")
    return ui.menu("They are in", options, "labelled-in", usual or options[0], ui.edition_label)


def _preview(texts: list[str], labels: list) -> None:
    groups = list(pd.DataFrame({"label": labels, "text": texts}).explode("label").groupby("label").text)
    if len(groups) < 2:
        raise CocoError("A classifier needs at least two labels. Check the label column.")
    ui.section(f"{ui.plural(len(texts), 'labelled text')}, {len(groups):,} labels", "Here is one of each.")
    cards = []
    for label, own in groups[:SHOWN]:
        count, text = tag("span", "quiet", f" · {ui.plural(len(own), 'text')}"), own.iloc[0]
        sample = tag("p", "source", text[:220].lstrip("\u200e") + "…" * (len(text) > 220), dir="auto")
        cards.append(tag("div", "pair", tag("div", "", tag("b", "", ui.word_tag(label)), count), sample))
    ui.show(tag("div", "pairs scroll", *cards))
