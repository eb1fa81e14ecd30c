from collections.abc import Callable
from datetime import datetime
from typing import Any

import streamlit as st

import ui
from backend.jobs import GRACE
from backend.library import (
    Saved,
    SavedClassifier,
    classifiers_folder,
    delete,
    is_ours,
    library,
    saved_classifiers,
)
from backend.tasks import note_lines
from backend.uploads import by_name
from coco import language_name
from ui import tag
from ui.spaces import all_spaces, close, method_name
from ui.work import board

NAMED = 14  # languages on a card


def when(saved: Saved | SavedClassifier) -> str:
    return f"saved {datetime.fromtimestamp(saved.time):%d %b %Y, %H:%M}"


def describe(saved: Saved) -> ui.Html:
    facts = [
        method_name(saved.method),
        ui.plural(len(saved.editions), "edition"),
        ui.plural(saved.sentences, "sentence"),
        f"{saved.size / 1e6:,.1f} MB",
        when(saved),
    ]
    names = sorted(set(map(language_name, saved.editions)))
    languages = ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED:,} more" if names[NAMED:] else "")
    lines = tag(
        "ul", "notes scroll short", *(tag("li", "", by_name(line)) for line in note_lines(saved.notes))
    )
    summary = tag("summary", "", f"{ui.plural(len(saved.notes), 'note')} on what was left out or is amiss")
    notes = tag("details", "small", summary, lines) if saved.notes else ""
    credit = tag("div", "small quiet", saved.credit)
    return tag(
        "div", "", ui.heading(saved.name, " · ".join(facts)), tag("div", "small", languages), credit, notes
    )


def describe_classifier(saved: SavedClassifier) -> ui.Html:
    facts = [
        ui.plural(len(saved.classes), "label"),
        f"learnt in {ui.edition_label(saved.source)}",
        when(saved),
    ]
    labels = tag("div", "small", *ui.word_list(saved.classes[:NAMED]), "…" if saved.classes[NAMED:] else "")
    return tag("div", "", ui.heading(saved.name, " · ".join(facts)), labels)


def remove(saved: Saved | SavedClassifier, setting: str) -> None:
    for job in board().jobs():
        if job.active and str(saved.folder) in job.arguments.values():
            job.cancel()
            job.wait(GRACE + 2)
    close(saved)
    delete(saved)
    if ui.recall(setting) == saved.name:
        ui.forget(setting)
    if saved.folder.exists():
        st.session_state["_deleted"] = (
            f"{saved.name} is deleted. The other files in {saved.folder} are still there."
        )


def row(saved: Any, description: Callable[[Any], ui.Html], setting: str, page: str) -> None:
    key = f"{setting}-{saved.name}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"saved-{key}"):
        problem = tag("div", "", ui.heading(saved.name), tag("div", "notice warning", saved.problem))
        ui.show(problem if saved.problem else description(saved))
        view = {"page": page, setting: saved.name}
        st.button(
            "Open",
            key=f"open-{key}",
            type="primary",
            disabled=bool(saved.problem),
            on_click=ui.go,
            args=(view,),
        )
        if is_ours(saved):
            with st.popover("Delete", key=f"ask-{key}"):
                ui.show(tag("p", "", f"Delete {saved.name} for good?"))
                if st.button("Yes, delete it", key=f"delete-{key}"):
                    remove(saved, setting)
                    st.rerun()


ui.header("Saved work", "Every space and classifier that you train is kept on this computer.")
if left := st.session_state.pop("_deleted", ""):
    ui.notice(left)
spaces, classifiers = all_spaces(), saved_classifiers()
ui.section("Spaces", "" if spaces else "There are none yet.")
for space in reversed(spaces.values()):
    row(space, describe, "space", "translate")
st.page_link("views/corpus.py", label="Train a space", icon=":material/add:")
ui.section("Classifiers", "" if classifiers else "There are none yet.")
for classifier in reversed(classifiers.values()):
    row(classifier, describe_classifier, "classifier", "classify")
st.page_link("views/classify.py", label="Train a classifier", icon=":material/add:")
where = f"They are in {library()} and {classifiers_folder()}. What you copy there appears here too."
ui.show(tag("p", "quiet small", where))
