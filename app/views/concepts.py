from typing import Any

import pandas as pd
import streamlit as st

import ui
from backend.tasks import concepts_of
from coco import Concepts, Space, explore
from ui import tag
from ui.sentences import page_of, pager, reference, sentence

LISTED = 60
CHANCE = 2  # finds; unrelated words share one or two sentences all the time
FILTERS = ("min_editions", "max_ngram", "variants", "including")


def show_members(members: pd.DataFrame, source: str) -> str:
    """Draw a card for each, and return the edition of the chosen one."""
    texts = dict(zip(members.edition, members.text, strict=True))
    ui.section(f"In {ui.plural(len(members), 'edition')}", "Click a member to read its sentences.")
    target = ui.recall("to") if ui.recall("to") in texts else explore.foreign_edition(list(texts), source)
    cards = [
        tag(
            "button",
            "card chosen" if e == target else "card",
            ui.edition_tag(e),
            tag("b", "", ui.word_tag(texts[e])),
            go={"to": e},
        )
        for e in ui.in_order(list(texts))
    ]
    ui.panel(tag("div", "cards tight scroll", *cards), "members")
    ui.downloads(members, "members")
    return target


def show_sentences(space: Space, concepts: Concepts, found: Any, source: str, target: str) -> None:
    texts = dict(concepts.members(found.family).to_numpy())
    ids = pd.DataFrame({"id": concepts.sentences(found.family)})
    ui.section(f"Found {ui.plural(found.times, 'time')}, in {ui.plural(len(ids), 'sentence')}")

    def line(edition: str, name: str) -> ui.Html:
        marks = {"hit": [texts[edition]] if edition in texts else []}
        return sentence(
            space.corpus, edition, space.corpus.text(edition, name), marks, "source" * (edition == source)
        )

    shown, key = list(dict.fromkeys([source, target])), f"concept-{found.concept}"
    pairs = [
        tag("div", "pair", reference(name), *(line(e, name) for e in shown)) for name in page_of(ids, key).id
    ]
    ui.show(tag("div", "", *pairs))
    pager(len(ids), key)
    ui.downloads(
        lambda: ids.assign(**{e: [space.corpus.text(e, name) for name in ids.id] for e in shown}), "sentences"
    )


def browse(space: Space, concepts: Concepts, word: str, source: str, filters: dict) -> None:
    def search(limit: int) -> pd.DataFrame:
        return concepts.search(word, source, corpus=space.corpus, limit=limit, **filters)

    found = search(LISTED)
    if found.empty:
        hint = "Loosen the filters, or try another word." if filtered else "Translate answers for any word."
        ui.notice(f"No concept has “{word}”. {hint}" if word else "No concept passes these filters.")
        return
    found["times"] = found["count" if filters["variants"] else "total"]
    chance = (found.total <= CHANCE) & (found.index > 0)
    if ui.recall("rare") != "yes":
        found = found[~chance]
    chosen = next(found[found.concept.astype(str) == ui.recall("concept")].itertuples(), None)
    chosen = chosen or next(found.itertuples())
    rows = [
        tag(
            "button",
            "item chosen" if row.concept == chosen.concept else "item",
            tag(
                "div",
                "",
                tag("b", "", ui.word_tag(row.text)),
                tag("div", "small quiet line", *ui.word_list(row.preview.removesuffix(" …").split(" · "))),
            ),
            tag("span", "", f"{row.editions:,}"),
            tag("span", "", f"{row.times:,}"),
            go={"concept": str(row.concept)},
        )
        for row in found.itertuples()
    ]
    if chance.any() and ui.recall("rare") != "yes":
        more = f"Show {chance.sum()} found only once or twice, perhaps by chance"
        rows.append(tag("button", "item small quiet", more, go={"rare": "yes"}, style="--columns: 1fr"))
    head = tag("div", "item head", *(tag("span", "", title) for title in ("Concept", "Editions", "Found")))
    left, right = st.columns(2, gap="medium")
    with left:
        ui.panel(
            tag("div", "list scroll short", head, *rows, style="--columns: 1fr 3.2rem 3.2rem"), "concepts"
        )
        ui.downloads(lambda: search(10_000).drop(columns="family"), "concepts")
        target = show_members(concepts.members(chosen.family), source)
    with right, st.container(border=True):
        show_sentences(space, concepts, chosen, source, target)


ui.header(
    "Concepts",
    "A concept is a set of words or phrases, one from each edition, that turn up in the same sentences."
    " The more often it was found, the surer it is. Clear the word to browse them all.",
)
space = ui.space()
columns = st.columns([4, 4, 2], vertical_alignment="bottom")
word, source = ui.word_query(
    space, ["bread", "kingdom", "faith", "water", "sheep", "moses"], columns, optional=True
)
ui.reset_with((ui.current(), word, source), "concept", "rare", *FILTERS)
filtered = any(map(ui.recall, FILTERS))
with columns[2], st.popover("Filters are on" if filtered else "Filters", width="stretch", key="filters"):
    filters = {
        "min_editions": ui.number("Fewest editions", "min_editions", 2, max(len(space.editions), 2), 2),
        "max_ngram": ui.number("Most words in the phrase", "max_ngram", 1, 10, 10),
        "variants": ui.choice("Near-duplicates", {"fold": "Fold them", "list": "List them"}, "variants")
        == "list",
    }
    also = ui.menu(
        "Must include",
        ["", *ui.in_order(space.editions)],
        "including",
        "",
        lambda e: ui.edition_label(e) if e else "Any edition",
    )
    filters["including"] = [also] if also else []
    st.button("Clear the filters", disabled=not filtered, on_click=ui.forget, args=FILTERS)

concepts = space.concepts
if concepts is None:
    title = "Finding this corpus's concepts, once"
    if len(space.editions) <= ui.ALL_UP_TO or ui.agreed(
        "concepts", "Find the concepts", "It reads every edition, which takes some minutes."
    ):
        concepts = ui.computed(ui.current(), title, concepts_of)
if concepts is not None:
    browse(space, concepts, word and space.query(word, source).basis, source, filters)
