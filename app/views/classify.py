from typing import Any

import pandas as pd
import streamlit as st

import coco
import ui
from backend.classifiers import classify_file, labelled_file
from backend.library import SavedClassifier, saved_classifiers
from backend.outcomes import dismiss, outcomes
from backend.uploads import stored
from ui import tag
from ui.labelling import AUTOMATIC, TABLES, UPLOAD, automatic, passages, text_column, training_form
from ui.sentences import sentence

TYPED = 20_000  # characters
AT_ONCE = 500_000  # bytes; a larger file is classified in the background
SHOWN = 1000  # rows


def bars(rows: list[tuple[ui.Html, float, bool]], key: str) -> None:
    """A bar for each name, share and whether it is highlighted."""
    items = (
        tag("div", "item chosen" if on else "item", name, ui.meter(share), tag("span", "", f"{share:.0%}"))
        for name, share, on in rows
    )
    columns = "2fr 3fr 2.8rem"
    ui.panel(tag("div", "list scroll", *items, style=f"--columns: {columns}; --narrow: {columns}"), key)


def example(space: coco.Space, model: coco.Classifier) -> str:
    """Something to try: for the genres a test passage, and otherwise any sentence in another language."""
    others = [name for name in model.editions if name != model.source and name in space.editions]
    if not others:
        return ""
    edition = coco.explore.foreign_edition(others, model.source)
    if "test_scores" in model.settings and coco.evaluate.is_bible(space.corpus):
        unseen = ui.ask(passages, edition, "test")[0]
        return unseen[len(unseen) // 2].replace("\n", " ") if unseen else ""
    return coco.explore.example_sentence(space, edition)


def on_a_text(model: coco.Classifier, edition: str, left: Any, right: Any) -> None:
    space = ui.space()
    with left:
        text = ui.text_box("Text to classify", "classify", example(space, model), lines=4, max_chars=TYPED)
    answer = model.classify([text], edition or None, k=8).iloc[0]
    with right:
        if not text.strip():
            return ui.notice("Type or paste a text.")
        if answer.note:
            return ui.notice(f"{answer.note}, so this text gets no label.", "warning")
        edition, words = edition or answer.edition, answer.words.split()
        ui.section(
            answer.label, f"Read as {ui.edition_label(edition)}. These words pushed hardest towards it."
        )
        if edition in space.editions:
            ui.show(tag("div", "pair", sentence(space.corpus, edition, text, {"hit": words})))
        else:
            ui.show(tag("div", "pair", *ui.word_list(words)))
        chances = pd.Series(model.predict_proba([text], edition)[0], model.classes_.astype(str)).nlargest(8)
        given = answer.label.split("; ")
        bars([(ui.word_tag(str(label)), share, label in given) for label, share in chances.items()], "odds")


def on_a_file(saved: SavedClassifier, edition: str, left: Any, right: Any) -> None:
    with left:
        files = ui.upload("A table, or one text a line", "texts", [*TABLES, "txt"], max_upload_size=UPLOAD)
        if not files:
            with right:
                return ui.notice("Upload a file. It comes back with every row and column, and a label added.")
        table, column, encoding = text_column(files[0], "texts")
    settings = {"file": str(files[0]), "column": column, "encoding": encoding, "edition": edition}
    with right:
        if files[0].stat().st_size <= AT_ONCE:
            found = ui.ask(classify_file, *settings.values(), of=saved)
        elif (found := ui.computed(saved, "Classifying the file", classify_file, **settings)) is None:
            return
        read = found.get("edition", pd.Series(edition, found.index))[found.label != ""].value_counts()
        languages = ", ".join(f"{count:,} read as {ui.edition_label(name)}" for name, count in read.items())
        ui.section(f"{read.sum():,} of {ui.plural(len(found), 'row')} labelled", languages)
        for note, count in found.note[found.note != ""].value_counts().items():
            ui.notice(f"{note}: {ui.plural(count, 'row')} got no label.", "warning")
        ui.downloads(lambda: labelled_file(str(files[0]), column, encoding, found), "predictions")
        shown = found.head(SHOWN).assign(text=table[column].head(SHOWN).tolist())
        percent = st.column_config.NumberColumn(format="percent", step=0.01)
        order = ["label", "probability", "text", "words"]
        st.dataframe(shown[order], hide_index=True, column_config={"probability": percent})
        if len(found) > SHOWN:
            st.caption(f"These are the first {SHOWN:,} rows. The downloads have them all.")


def accuracy(model: coco.Classifier) -> None:
    if "test_scores" in model.settings:
        scores = pd.DataFrame(model.settings["test_scores"])
        ui.section("Accuracy", "On passages that were neither labelled for it nor in its parallel text.")
        rows = [
            (ui.edition_tag(row.edition), row.score / 100, row.edition == model.source)
            for row in scores.itertuples()
        ]
        bars(rows, "accuracy")
        ui.downloads(scores, "accuracy")
    elif model.held_out is not None:
        caption = f"{model.measure} in {ui.edition_label(model.source)}, on a fifth of your texts held out"
        ui.tiles({caption: f"{model.held_out:.0%}"})


ui.header("Classify", "Label texts in one language, and the parallel text carries the labels to the others.")
ui.current()
classifiers = saved_classifiers()
name, menus = AUTOMATIC, st.columns([2, 2, 2], vertical_alignment="bottom")
if classifiers:
    with menus[0]:
        names = [*reversed(classifiers), AUTOMATIC]
        name = ui.menu("Classifier", names, "classifier", names[0], automatic("Train a new one…"))
if name == AUTOMATIC:
    training_form()
else:
    model = ui.classifier(classifiers[name])
    for outcome in outcomes():
        if outcome.go.get("classifier") == name and not outcome.notes:  # it is open, so this is no news
            dismiss(outcome)
    with menus[1]:
        editions = [AUTOMATIC, *sorted(model.editions, key=ui.edition_label)]
        captions = automatic("Recognise the language", ui.edition_label)
        chosen = ui.menu("Your texts are in", editions, "reading", AUTOMATIC, captions)
    if not ui.recall("input") and stored("texts"):
        ui.remember({"input": "file"})
    with menus[2]:
        mode = ui.choice(
            "Classify", {"text": "One text", "file": "A whole file"}, "input", label_visibility="collapsed"
        )
    edition, (left, right) = "" if chosen == AUTOMATIC else chosen, st.columns([2, 3], gap="large")
    if mode == "text":
        on_a_text(model, edition, left, right)
    else:
        on_a_file(classifiers[name], edition, left, right)
    with st.columns([2, 3], gap="large")[0]:
        accuracy(model)
        st.button("Train another", icon=":material/add:", on_click=ui.go, args=({"classifier": AUTOMATIC},))
