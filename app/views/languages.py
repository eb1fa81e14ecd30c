import pandas as pd
import streamlit as st

import ui
from coco import default_edition, explore
from ui import tag
from ui.world import clicked

NEAREST = 8
AT_ONCE = 150  # editions; more are compared in the background


def every_pair(layout: pd.DataFrame) -> pd.DataFrame:
    pairs = layout[["edition", "nearest", "likeness"]].explode(["nearest", "likeness"])
    pairs = pairs.set_axis(["first", "second", "likeness"], axis=1).astype({"likeness": float})
    return pairs[pairs["first"] < pairs["second"]].sort_values("likeness", ascending=False)


ui.header(
    "Language map",
    "Editions lie close when they divide meanings alike, which kinship does, and so does translating from one"
    " source. Colours are families. Click a dot to see the editions most like it.",
)
space = ui.space()
drawing, listing = st.columns([3.2, 1], gap="medium")
with listing:
    editions = ui.editions_picker(space, "Editions", "editions", few=100)
with drawing:
    if len(editions) <= AT_ONCE:
        layout = ui.ask(explore.language_map, sorted(editions))
    else:
        title = "Comparing the editions"
        layout = ui.computed(ui.current(), title, explore.language_map, editions=sorted(editions))
if layout is not None:
    revision = ui.current(), *editions
    if (row := clicked("languages", revision)) is not None:
        ui.remember({"near": layout.edition[row]})
    with listing:
        edition = ui.edition_picker(space, "Most like", "near", editions, default_edition(editions))
        own = layout[layout.edition == edition].iloc[0]
        rows = [
            tag("button", "item", ui.edition_tag(name), ui.meter(score), f"{score:z.2f}", go={"near": name})
            for name, score in zip(own.nearest[:NEAREST], own.likeness, strict=False)
        ]
        ui.panel(tag("div", "list", *rows, style="--columns: 1fr 3rem auto"), "nearest")
        st.caption(
            "1 is the same reading of every sentence, and 0 is no more alike than any two editions."
            " A flat map cannot keep every distance, so trust these figures first."
        )
        ui.downloads(lambda: every_pair(layout), "likeness", "Every pair")
    with drawing:
        ui.chart(explore.language_map_figure(layout, edition), "languages", revision)
