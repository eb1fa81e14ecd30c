import pandas as pd
import streamlit as st

import ui
from backend.tasks import concepts_of
from coco import Concepts, Space
from coco.explore.examples import foreign_edition
from ui import tag
from ui.inputs import ALL_UP_TO
from ui.sentences import page_of, pager, reference, sentence

LISTED = 60


def show_concept(space: Space, concepts: Concepts, concept: int, source: str) -> None:
    members = concepts.members(concept)
    texts = dict(zip(members.edition, members.text, strict=True))
    ids = pd.DataFrame({"id": concepts.sentences(concept)})
    ui.section(f"In {ui.plural(len(members), 'edition')}", "Click a member to read its sentences.")
    target = ui.recall("to") if ui.recall("to") in texts else foreign_edition(list(texts), source)
    cards = [
        tag(
            "button",
            "card chosen" if e == target else "card",
            ui.edition_tag(e),
            tag("b", "", ui.word_tag(texts[e])),
            go={"to": e},
        )
        for e in sorted(texts, key=ui.edition_label)
    ]
    ui.panel(tag("div", "cards tight scroll", *cards), "members")
    ui.downloads(members, "members")
    ui.section(f"Found in {ui.plural(len(ids), 'sentence')}")

    def line(edition: str, name: str) -> ui.Html:
        marks = {"hit": [texts[edition]] if edition in texts else []}
        return sentence(
            space.corpus, edition, space.corpus.text(edition, name), marks, "source" * (edition == source)
        )

    shown = list(dict.fromkeys([source, target]))
    pairs = [
        tag("div", "pair", reference(name), *(line(e, name) for e in shown))
        for name in page_of(ids, f"c{concept}").id
    ]
    ui.show(tag("div", "", *pairs))
    pager(len(ids), f"c{concept}")
    ui.downloads(
        lambda: ids.assign(**{e: [space.corpus.text(e, name) for name in ids.id] for e in shown}), "sentences"
    )


def browse(space: Space, concepts: Concepts, word: str, source: str, filters: dict) -> None:
    found = concepts.search(word, source, corpus=space.corpus, limit=LISTED, **filters)
    if found.empty:
        ui.notice(
            f"No concept has “{word}” under these filters. Loosen them, or try another word."
            if word
            else "No concept passes these filters."
        )
        if word:
            ui.panel(
                tag("button", "chip", "See its translations instead", go={"page": "translate"}), "instead"
            )
        return
    numbers = found.concept.astype(str).tolist()
    concept = int(ui.recall("concept") if ui.recall("concept") in numbers else numbers[0])
    rows = [
        tag(
            "button",
            "item chosen" if row["concept"] == concept else "item",
            tag(
                "div",
                "",
                tag("b", "", ui.word_tag(row["text"])),
                tag("div", "small quiet line", *ui.word_list(row["preview"].split(" · "))),
            ),
            tag("span", "", f"{row['editions']:,}"),
            tag("span", "", f"{row['count']:,}"),
            go={"concept": str(row["concept"])},
        )
        for row in found.to_dict("records")
    ]
    head = tag("div", "item head", *(tag("span", "", title) for title in ("Concept", "Editions", "Found")))
    left, right = st.columns([2, 3], gap="medium")
    with left:
        ui.panel(tag("div", "list scroll", head, *rows, style="--columns: 1fr 3.2rem 3.2rem"), "concepts")
        ui.downloads(
            lambda: concepts.search(word, source, corpus=space.corpus, limit=10_000, **filters), "concepts"
        )
    with right, st.container(border=True):
        show_concept(space, concepts, concept, source)


ui.header(
    "Concepts",
    "A concept is a set of words or phrases, one from each edition, that keep to the same sentences."
    " The more often it was found, the surer it is. Clear the word to browse them all.",
)
space = ui.space()
columns = st.columns([4, 4, 2], vertical_alignment="bottom")
word, source = ui.word_query(
    space, ["bread", "kingdom", "faith", "water", "sheep", "moses"], columns, optional=True
)
with columns[2], st.popover("Filters", icon=":material/filter_list:", width="stretch"):
    filters = {
        "min_editions": ui.number("Fewest editions", "min_editions", 2, max(len(space.editions), 2), 2),
        "min_count": ui.number("Fewest times found", "min_count", 1, 1_000_000, 1),
        "max_ngram": ui.number("Most words in the phrase", "max_ngram", 1, 10, 10),
        "variants": ui.choice("Near-duplicates", {"fold": "Fold them", "list": "List them"}, "variants")
        == "list",
    }
    also = ui.menu(
        "Must include",
        ["", *space.editions],
        "including",
        "",
        lambda e: ui.edition_label(e) if e else "Any edition",
    )
    filters["including"] = [also] if also else []

concepts = space.concepts
if concepts is None:
    title = "Finding this corpus's concepts, once"
    if len(space.editions) <= ALL_UP_TO or ui.agreed(
        "concepts", "Find the concepts", "It reads every edition, which takes some minutes."
    ):
        concepts = ui.computed(ui.current(), title, concepts_of)
if concepts is not None:
    browse(space, concepts, word and space.query(word, source).basis, source, filters)
