from collections.abc import Sequence
from contextlib import suppress

import pandas as pd
import streamlit as st

import ui
from backend.library import Saved
from coco import CocoError, default_edition, evaluate, explore
from ui import tag
from ui.spaces import all_spaces, method_name, train_twin, twin

TASKS = {"roundtrip": "Round trip", "translation": "Word translation", "similarity": "Word similarity"}
EXAMPLES = ["shepherd", "water", "heaven", "wife", "know", "love", "ship"]
PARTS = ("nearest", "cosine", "back", "success")
COLUMNS = "--columns: 1fr 1.5fr 1.5fr; --narrow: 1fr 1fr"


def title(saved: Saved) -> ui.Html:
    return tag("span", "", tag("b", "", saved.name), f" · {method_name(saved.method)}")


def answer(row: pd.Series, saved: Saved, source: str) -> ui.Html:
    nearest, cosine, back, success = (row[f"{part}_{saved.name}"] for part in PARTS)
    if pd.isna(nearest):
        return tag("span", "quiet", "no vector")
    trip = tag("span", "badge good" if success else "badge", "↩ ", ui.word_link(back, source))
    word = tag("b", "", ui.word_link(nearest, row.edition))
    return tag("div", "row", word, tag("span", "small quiet", f"{cosine:.2f}"), trip)


def query(first: Saved, second: Saved, columns: Sequence, shared: list[str]) -> tuple[str, str]:
    """The word, which the text of either space may have."""
    try:
        return ui.word_query(ui.space(first), EXAMPLES, columns, among=shared)
    except ui.Unknown as unknown:
        with suppress(CocoError):
            return ui.space(second).query(unknown.word, unknown.source).word, unknown.source
        raise


def explain_absence(saved: Saved, word: str, source: str) -> None:
    try:
        if not ui.space(saved).query(word, source).vector.any():
            ui.notice(f"“{word}” is in the text of {saved.name}, but too rare to have a vector there.")
    except CocoError:
        ui.notice(f"The text of {saved.name} does not have “{word}”.")


def on_a_word(first: Saved, second: Saved, shared: list[str]) -> None:
    columns, pair = st.columns(3), (first, second)
    word, source = query(first, second, columns, shared)
    with columns[2]:
        editions = ui.editions_picker(ui.space(), "Into", skip=source, among=shared, all_up_to=40)
    for saved in pair:
        explain_absence(saved, word, source)
    table = explore.side_by_side(
        ui.space(first), ui.space(second), word, source, editions, (first.name, second.name)
    )
    abroad = table[table.edition.isin(evaluate.foreign(editions, source))]
    trips = {f"trips abroad come home in {saved.name}": abroad[f"success_{saved.name}"] for saved in pair}
    agreeing = {"editions where they agree": table.agree}
    ui.tiles({caption: f"{hits.sum()} of {len(hits)}" for caption, hits in (agreeing | trips).items()})
    head = tag("div", "item head", tag("span", "", "Edition and translation"), title(first), title(second))
    rows = [
        tag(
            "div",
            "item" if row.agree else "item differs",
            tag("div", "", ui.edition_tag(row.edition), tag("div", "", ui.word_tag(row.translation))),
            *(answer(row, saved, source) for saved in pair),
        )
        for _, row in table.sort_values("agree", kind="stable").iterrows()
    ]
    ui.show(tag("div", "list versus", head, *rows, style=COLUMNS))
    st.caption(
        "The translation comes from the word links. Each space gives its nearest word, their cosine, and"
        " the word that comes back. Rows where the spaces differ come first."
    )
    ui.downloads(table, "comparison")


def on_evaluations(pair: list[Saved], shared: list[str]) -> None:
    source = default_edition(shared)
    with st.columns(3)[0]:
        abroad = evaluate.foreign([edition for edition in shared if edition != source], source)
        editions = ui.editions_picker(ui.space(), "Scored on", among=abroad, all_up_to=40)
    # Each task has a usual edition to start from, which may not be one that both spaces have.
    alike = set(pair[0].editions) == set(pair[1].editions) and default_edition(pair[1].editions) == source
    settings = {"editions": sorted(editions), "tasks": list(TASKS), "source": None if alike else source}
    reports = [ui.computed(saved, f"Scoring {saved.name}", evaluate.report, **settings) for saved in pair]
    if any(scores is None for scores in reports):
        return
    names = [saved.name for saved in pair]
    first, second = (scores.dropna(subset="score").drop(columns=["chance", "note"]) for scores in reports)
    table = first.merge(second, on=["task", "measure"], how="outer", suffixes=[f"_{name}" for name in names])
    order = pd.concat([first, second])[["task", "measure"]].drop_duplicates()
    table = order.merge(table, how="left")

    def score(row: pd.Series, side: str, rival: str) -> ui.Html:
        value, low, high = (row[f"{column}_{side}"] for column in ("score", "low", "high"))
        if pd.isna(value):
            return tag("span", "quiet", "not scored")
        figure = tag("b" if low > row[f"high_{rival}"] else "span", "", f"{value:.1f}")
        spread = "" if pd.isna(low) else f"{low:.1f} to {high:.1f} · "
        note = tag("span", "small quiet", f"{spread}coverage {row[f'coverage_{side}']:.0f}%")
        return tag("div", "", tag("div", "between", figure, note), ui.meter(value / 100))

    head = tag("div", "item head", tag("span", "", "Task"), *map(title, pair))
    rows = [
        tag(
            "div",
            "item",
            tag("span", "", TASKS[row.task], tag("span", "quiet", f" · {row.measure}")),
            score(row, *names),
            score(row, *reversed(names)),
        )
        for _, row in table.iterrows()
    ]
    ui.show(tag("div", "list versus", head, *rows, style=COLUMNS))
    st.caption("Higher is better. Ranges are 95% intervals. A bold score's whole range is above the other's.")
    for task, note in dict(zip(reports[0].task, reports[0].note, strict=True)).items():
        if note:
            ui.show(tag("div", "small quiet", f"{TASKS[task]} was not scored. {note}"))
    if pair[0].fingerprint != pair[1].fingerprint:
        ui.notice("These spaces learnt from different corpora, so the method is not all that differs.")
    ui.downloads(table, "evaluations")


ui.header("Compare", "The current space beside another: on one word, or on the scores of the evaluations.")
first, spaces = ui.current(), all_spaces()
others = [name for name, saved in spaces.items() if saved != first and not saved.problem]
method, sibling = twin(first, spaces)
if not others:
    ui.notice("There is only one space so far. Train another on the same corpus, and it will appear here.")
    st.button(
        f"Train {method_name(method)}",
        key="twin",
        type="primary",
        on_click=train_twin,
        args=(first, method, False),
    )
else:
    closest = max(others, key=lambda name: len(set(first.editions) & set(spaces[name].editions)))
    left, right = st.columns([1, 2], vertical_alignment="bottom")
    with left:
        second = spaces[ui.menu("Compare with", others, "with", sibling.name if sibling else closest)]
        ui.remember({"with": second.name})
    with right:
        mode = ui.choice(
            "On", {"word": "On one word", "scores": "On the evaluations"}, "on", label_visibility="collapsed"
        )
    shared = sorted(set(first.editions) & set(second.editions), key=first.editions.index)
    if len(shared) < 2:
        raise CocoError(f"{first.name} and {second.name} do not have two editions in common.")
    if mode == "word":
        on_a_word(first, second, shared)
    else:
        on_evaluations([first, second], shared)
