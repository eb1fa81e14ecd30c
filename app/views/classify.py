from typing import Any

import pandas as pd
import streamlit as st

import coco
import ui
from coco import CocoError
from coco.classify.inputs import beside, read_labelled, read_texts
from coco.classify.model import Classifier
from coco.evaluate.labels import documents, genre_passages, is_bible
from coco.evaluate.transfer_scores import genre_classifier
from coco.explore.examples import example_sentence, foreign_edition
from ui import tag
from ui.sentences import sentence

TABLES = ["csv", "tsv", "xlsx"]
TYPED = 20_000  # characters
UPLOAD = 100  # megabytes


def passages(space: coco.Space, edition: str, split: str) -> tuple[list[str], list[str]]:
    return documents(space.corpus, genre_passages(space.corpus), edition, split)


def uploaded(file: Any, read: Any) -> Any:
    """What `read` makes of an upload. A message names the file as the visitor knows it."""
    folder = ui.saved_upload([file])
    path = next(folder.iterdir())
    try:
        return read(path)
    except CocoError as error:
        raise CocoError(str(error).replace(str(path), path.name)) from None


def bars(rows: list[tuple[ui.Html, float]], chosen: list[bool], key: str) -> None:
    items = (
        tag("div", "item chosen" if on else "item", name, ui.meter(share), tag("span", "", f"{share:.0%}"))
        for (name, share), on in zip(rows, chosen, strict=True)
    )
    ui.panel(tag("div", "list scroll", *items, style="--columns: 2fr 3fr 2.6rem"), key)


def preview(texts: list[str], labels: list) -> None:
    table = pd.DataFrame({"label": labels, "text": texts}).explode("label").dropna()
    ui.section(
        f"{ui.plural(len(texts), 'labelled text')}", "One of each label. Press Train to learn from them all."
    )
    cards = (
        tag(
            "div",
            "pair",
            tag(
                "div",
                "",
                tag("b", "", ui.word_tag(label)),
                tag("span", "quiet", f" · {ui.plural(len(own), 'text')}"),
            ),
            tag("p", "source", text[:220] + "…" * (len(text) > 220), dir="auto"),
        )
        for label, own in list(table.groupby("label").text)[:20]
        for text in own.head(1)
    )
    ui.show(tag("div", "pairs", *cards))


def try_out(model: Classifier, example: bool) -> None:
    others = [name for name in model.editions if name != model.source]
    target = ui.edition_picker(
        space, "Your text is in", "to", model.editions, foreign_edition(others, model.source)
    )
    unseen = ui.ask(passages, target, "test")[0] if example else []
    usual = unseen[len(unseen) // 2].replace("\n", " ") if unseen else example_sentence(space, target)
    text = ui.text_box("Text to classify", "classify", usual, lines=4, max_chars=TYPED)
    answer = model.classify([text], target, k=8).iloc[0]
    if not text.strip():
        ui.notice("Type or paste a text.")
    elif answer.note:
        ui.notice(f"{answer.note}, so this text gets no label.", "warning")
    else:
        ui.section(answer.label, "The marked words pushed hardest towards it.")
        ui.show(tag("div", "pair", sentence(space.corpus, target, text, {"hit": answer.words.split()})))
        chances = pd.Series(model.predict_proba([text], target)[0], model.classes_).nlargest(8)
        given = answer.label.split("; ")
        bars(
            [(ui.word_tag(str(k)), p) for k, p in chances.items()],
            [k in given for k in chances.index],
            "odds",
        )
    with st.expander("Classify a whole file"):
        if file := st.file_uploader(
            "A table with a text column, or one text a line",
            [*TABLES, "txt"],
            key="texts",
            max_upload_size=UPLOAD,
        ):
            table, column = uploaded(file, read_texts)
            kept = st.session_state.get("_predictions")
            if kept is None or kept[0] != (file.file_id, model, target):
                with ui.progress():
                    kept = (file.file_id, model, target), beside(table, model.classify(table[column], target))
                st.session_state["_predictions"] = kept
            ui.table(kept[1], "predictions")


ui.header(
    "Classify",
    "Label texts in one language, and the parallel text carries the labels to all the others."
    " Longer bars mean likelier labels.",
)
space = ui.space()
left, right = st.columns([2, 3], gap="large")
with left:
    kinds = {"example": "Example: genres"} if is_bible(space.corpus) else {}
    kind = ui.choice("Labelled texts", kinds | {"upload": "Upload my own"}, "labelled")
    file = None
    if kind == "upload":
        file = st.file_uploader(
            "A table with the columns text and label", TABLES, key="labelled-file", max_upload_size=UPLOAD
        )
    source = ui.edition_picker(space, "They are in", "from")
    targets = ui.editions_picker(space, "Learn for", "for", skip=source, all_up_to=24)
    pressed = st.button("Train", key="train", type="primary", disabled=kind == "upload" and not file)

with right:
    if kind == "upload" and not file:
        raise CocoError(
            "Upload labelled texts: a CSV, TSV or Excel file with the headings text and label."
            " For several labels in one row, put ; between them."
        )
    model, scores = None, None
    if kind == "example":
        if pressed:
            ui.remember({"trained": ui.recall("space")})
        if ui.recall("trained") == ui.recall("space"):
            with ui.progress():
                model, scores = ui.ask(genre_classifier, source, targets)
        else:
            preview(*ui.ask(passages, source, "train"))
    elif file:
        asked = ui.current(), file.file_id, source, targets
        if pressed:
            texts, labels = uploaded(file, read_labelled)
            with ui.progress():
                trained = coco.train_classifier(space.corpus, texts, labels, source, targets=targets)
            st.session_state["_classifier"] = asked, trained
        if st.session_state.get("_classifier", [None])[0] == asked:
            model = st.session_state["_classifier"][1]
        else:
            preview(*uploaded(file, read_labelled))

with left:
    if scores is not None:
        ui.section("Accuracy", "On passages that were neither labelled for it nor in its parallel text.")
        tested = scores.dropna(subset="score")
        rows = [(ui.edition_tag(row.edition), row.score / 100) for row in tested.itertuples()]
        bars(rows, list(tested.edition == source), "accuracy")
        ui.downloads(scores.round(1), "accuracy")
    elif model and model.held_out is not None:
        ui.tiles({f"{model.measure} on a fifth of your texts, held out for tuning": f"{model.held_out:.0%}"})
if model:
    with right:
        try_out(model, kind == "example")
