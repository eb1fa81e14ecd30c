import pandas as pd
import streamlit as st

import ui
from coco.corpus.languages import language_name
from coco.explore.figures import neighbourhood_figure, word_map_figure
from coco.explore.maps import MAX_WORDS, nearest_on_map, neighbourhood, word_map
from ui import tag

LISTED = 150
ZOOM = {"whole": 1, "close": 6}


def word_list(title: str, words: pd.DataFrame) -> None:
    rows = [
        tag(
            "button",
            "item",
            ui.word_tag(word),
            tag("span", "edition", language_name(edition)),
            go={"page": "concepts", "word": word, "from": edition},
        )
        for word, edition in zip(words.word[:LISTED], words.edition[:LISTED], strict=True)
    ]
    more = f" The first {LISTED} are listed, and the download has all." if len(words) > LISTED else ""
    ui.section(title, f"Click one to open its concepts.{more}")
    ui.panel(tag("div", "list scroll", *rows, style="--columns: 1fr auto; max-height: 30rem"), "words")
    ui.downloads(words.drop(columns="row", errors="ignore"), "words")


ui.header(
    "Word map",
    "Each dot is a word, coloured by language; words with one meaning gather in many-coloured clumps."
    " Click or lasso to list words, and zoom for more labels.",
)
space = ui.space()
columns = st.columns(3)
word, source = ui.word_query(
    space, ["water", "king", "love", "ship", "mother", "three", "sheep"], columns, offer=False
)
with columns[2]:
    editions = [source, *ui.editions_picker(space, "Other editions", skip=source, all_up_to=20, few=12)]

drawing, listing = st.columns([3.2, 1], gap="medium")
with drawing, st.container(horizontal=True, vertical_alignment="center"):
    views = {"whole": "Whole space", "close": "Close-up", "near": "Neighbourhood"}
    view = ui.choice("View", views, "view", label_visibility="collapsed")
    st.space("stretch")
    with st.popover("Layout", icon=":material/tune:", disabled=view == "near"):
        method = ui.choice("Projection", {"umap": "UMAP", "pca": "PCA"}, "projection")
        dimensions = int(ui.choice("Dimensions", {"2": "2-D", "3": "3-D"}, "dimensions"))
        size = ui.number("Words", "size", 1, MAX_WORDS, 6000, step=2000)
        fixed = method == "pca"
        neighbours = ui.number(
            "UMAP neighbours",
            "neighbours",
            2,
            200,
            30,
            step=5,
            disabled=fixed,
            help="More shows broader structure.",
        )
        min_dist = ui.number(
            "UMAP minimum distance",
            "min_dist",
            0.0,
            1.0,
            0.5,
            step=0.1,
            disabled=fixed,
            help="Less packs clumps tighter.",
        )

with drawing:
    near = layout = ui.ask(neighbourhood, word, source, editions)
    umap, status = None, st.container()
    if view != "near":
        ordered = sorted(editions)  # one layout serves every language that the word is typed in
        settings = {"editions": ordered, "size": size, "dimensions": dimensions}
        settings |= {"neighbours": neighbours, "min_dist": round(min_dist, 3)}
        if not fixed:
            with status:
                umap = ui.computed(
                    ui.current(), "Computing UMAP; PCA is shown meanwhile", word_map, **settings
                )
        layout = ui.ask(word_map, ordered, size, "pca", dimensions) if umap is None else umap
    revision = (
        ui.current(),
        word,
        source,
        *editions,
        view,
        umap is None,
        size,
        dimensions,
        neighbours,
        min_dist,
    )
    events = ui.events("map", revision)
    if view == "near":
        ui.chart(neighbourhood_figure(layout), "map", revision)
    else:
        ringed = nearest_on_map(space, layout, word, source)
        zoom = ZOOM[view] if dimensions == 2 else 1
        ui.chart(word_map_figure(layout, source, ringed, zoom, events.get("window")), "map", revision)
        if not ((ringed.word == word) & (ringed.edition == source)).any():
            ui.notice(
                f"“{word}” is not on this map, so its nearest word is marked. Neighbourhood shows any word."
            )
with listing:
    if chosen := events.get("points"):
        selected = layout[layout.index.isin(chosen)].sort_values("count", ascending=False)
        word_list(f"{ui.plural(len(selected), 'word')} selected", selected)
    else:
        word_list(f"Nearest to “{word}”", near.sort_values("score", ascending=False, kind="stable"))
