import streamlit as st

import ui
from coco.corpus.languages import default_edition
from coco.explore.figures import language_map_figure
from coco.explore.maps import language_map
from ui import tag

ui.header(
    "Language map",
    "Editions lie close when they divide meanings alike, which kinship does, and so does translating from one"
    " source. A line leads from each edition to the one most like it; click one to see its nearest.",
)
space = ui.space()
drawing, listing = st.columns([3.2, 1], gap="medium")
with listing:
    editions = ui.editions_picker(space, "Editions", "editions", few=100)
with drawing:
    layout = ui.computed(ui.current(), "Comparing the editions", language_map, editions=sorted(editions))
if layout is not None:
    revision = ui.current(), *editions
    with drawing:
        ui.chart(language_map_figure(layout), "languages", revision)
    clicked = ui.events("languages", revision).get("points")
    if clicked and clicked != st.session_state.get("_clicked"):
        ui.remember({"near": layout.edition[clicked[0]]})
    st.session_state["_clicked"] = clicked
    with listing:
        edition = ui.edition_picker(space, "Most like", "near", editions, default_edition(editions))
        own = layout[layout.edition == edition].iloc[0]
        rows = [
            tag("button", "item", ui.edition_tag(name), ui.meter(score), f"{score:.2f}", go={"near": name})
            for name, score in zip(own.nearest, own.likeness, strict=True)
        ]
        ui.panel(tag("div", "list", *rows, style="--columns: 1fr 3rem auto"), "nearest")
        st.caption("1 is the same reading of every sentence, and 0 is no more alike than any two editions.")
        ui.downloads(lambda: layout.explode(["nearest", "likeness"]), "languages")
