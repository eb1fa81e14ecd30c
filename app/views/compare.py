import pandas as pd
import streamlit as st

import ui
from backend.library import Saved
from coco import CocoError
from coco.evaluate.reports import report
from coco.explore.comparing import side_by_side
from ui import tag
from ui.spaces import all_spaces, method_name, train_twin, twin

TASKS = {"roundtrip": "Round trip", "translation": "Word translation", "similarity": "Word similarity"}


def title(saved: Saved) -> ui.Html:
    return tag("span", "", tag("b", "", saved.name), f" · {method_name(saved.method)}")


def answer(row: pd.Series, side: str) -> ui.Html:
    if pd.isna(row[f"word_{side}"]):
        return tag("span", "quiet", "no answer")
    trip = tag(
        "span", "badge good" if row[f"success_{side}"] else "badge", "↩ ", ui.word_tag(row[f"back_{side}"])
    )
    sure = tag("span", "small quiet", f"{row[f'confidence_{side}']:.0%}")
    return tag("div", "row", tag("b", "", ui.word_tag(row[f"word_{side}"])), sure, trip)


def on_a_word(first: Saved, second: Saved, shared: list[str]) -> None:
    space, columns = ui.space(), st.columns(3)
    examples = ["shepherd", "water", "heaven", "wife", "know", "love", "ship"]
    word, source = ui.word_query(space, examples, columns, among=shared)
    with columns[2]:
        editions = ui.editions_picker(space, "Into", skip=source, among=shared, all_up_to=40)
    try:
        ui.space(second).query(word, source)
    except CocoError:
        ui.notice(f"{second.name} does not have “{word}”.", "warning")
    table = side_by_side(space, ui.space(second), word, source, editions)
    ui.tiles(
        {
            "editions where they agree": f"{table.agree.sum()} of {len(table)}",
            f"round trips home in {first.name}": f"{table.success_a.mean():.0%}",
            f"round trips home in {second.name}": f"{table.success_b.mean():.0%}",
        }
    )
    head = tag("div", "item head", tag("span", "", "Edition"), title(first), title(second))
    rows = [
        tag(
            "div",
            "item" if row.agree else "item differs",
            ui.edition_tag(row.edition),
            answer(row, "a"),
            answer(row, "b"),
        )
        for _, row in table.sort_values("agree", kind="stable").iterrows()
    ]
    ui.show(tag("div", "list", head, *rows, style="--columns: 1fr 1.5fr 1.5fr"))
    ui.downloads(table, "comparison")


def on_evaluations(pair: list[Saved], shared: list[str]) -> None:
    with st.columns(3)[0]:
        editions = ui.editions_picker(ui.space(), "Scored on", among=shared, all_up_to=40)
    settings = {"editions": sorted(editions), "tasks": list(TASKS)}
    reports = [ui.computed(saved, f"Scoring {saved.name}", report, **settings) for saved in pair]
    if any(scores is None for scores in reports):
        return
    first, second = (scores.dropna(subset="score") for scores in reports)
    table = first.merge(second, on=["task", "measure"], how="outer", suffixes=("_a", "_b"))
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
            score(row, "a", "b"),
            score(row, "b", "a"),
        )
        for _, row in table.iterrows()
    ]
    ui.show(tag("div", "list", head, *rows, style="--columns: 1fr 1.5fr 1.5fr; --gap: 2rem"))
    st.caption("Higher is better. Ranges are 95% intervals. A bold score's whole range is above the other's.")
    for task, note in dict(zip(reports[0].task, reports[0].note, strict=True)).items():
        if note:
            ui.show(tag("div", "small quiet", f"{TASKS[task]} was not scored. {note}"))
    if pair[0].fingerprint != pair[1].fingerprint:
        ui.notice("These spaces learnt from different corpora, so the method is not all that differs.")
    ui.downloads(table, "evaluations")


ui.header(
    "Compare",
    "The current space beside another. Each cell has the best translation, its confidence and the word that"
    " comes back from it; rows where the spaces differ come first.",
)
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
