import pandas as pd
import streamlit as st

import ui
from coco import Space, default_edition, explore, language_name
from ui import tag
from ui.word_map import Mark, selection, word_map

LISTED = 150
DEFAULTS: dict = {"size": 2500, "method": "umap", "dimensions": 2, "neighbours": 15, "min_dist": 0.3}
LISTS = {"near": "Nearest", "words": "Translations"}
EXAMPLES = ["water", "king", "love", "ship", "mother"]


def meaning_list(title: str, meanings: list[int]) -> None:
    """Meanings in the visitor's language and two others. A click on one marks it."""
    rows = []
    for meaning in meanings[:LISTED]:
        (edition, first), *others = words.loc[meaning].dropna().items()
        abroad = tag("span", "quiet small line", *ui.word_list(other for _, other in others[:2]))
        go = {"word": first, "from": edition, "picked": ""}
        rows.append(tag("button", "item", ui.word_tag(first), abroad, go=go))
    more = f"The first {LISTED} are listed, and the download has all." if len(meanings) > LISTED else ""
    ui.section(title, more)
    ui.panel(tag("div", "list scroll", *rows, style="--columns: auto 1fr"), "meanings")
    ui.downloads(lambda: words.loc[meanings].reset_index(drop=True), "meanings")


def translation_list(found: pd.DataFrame) -> None:
    rows = [
        tag("div", "item", ui.word_link(row.word, row.edition), ui.edition_tag(row.edition))
        for row in found.itertuples()
    ]
    ui.section(f"“{word}” in {ui.plural(len(rows), 'edition')}")
    ui.show(tag("div", "list scroll", *rows, style="--columns: auto auto"))


ui.header(
    "Word map",
    "Each dot is a meaning, and like meanings lie together. Zoom in for finer regions and other languages.",
)
space = ui.space()
columns = st.columns([3, 3, 3, 1.6], vertical_alignment="bottom")
with columns[3], st.popover("Layout", icon=":material/tune:", width="stretch"):
    method = ui.choice("Projection", {"umap": "UMAP", "pca": "PCA"}, "projection")
    dimensions = int(ui.choice("Dimensions", {"2": "2-D", "3": "3-D"}, "dimensions"))
    size = ui.number("Meanings", "size", 1, 50_000, DEFAULTS["size"], step=500)
    neighbours = ui.number(
        "UMAP neighbours",
        "neighbours",
        2,
        200,
        DEFAULTS["neighbours"],
        step=5,
        help="More shows broader structure.",
    )
    min_dist = ui.number(
        "UMAP minimum distance",
        "min_dist",
        0.0,
        1.0,
        DEFAULTS["min_dist"],
        step=0.1,
        help="Less packs tighter.",
    )
word, source = ui.word_query(space, EXAMPLES, columns, offer=False)
with columns[2]:
    editions = ui.editions_picker(space, "Other editions", skip=source, all_up_to=20, few=12)
if not ui.recall("in"):  # one edition for each language, unless the visitor has chosen
    by_language = {language_name(edition): edition for edition in reversed([source, *editions])}
    editions = [edition for edition in editions if edition in by_language.values()] or editions

# The meanings are always those of one edition, so the map stays put when the language changes.
first = default_edition(space.editions)
shown = list(dict.fromkeys([source, *editions]))
settings = {"size": size, "method": method, "dimensions": dimensions}
settings |= {"neighbours": neighbours, "min_dist": round(min_dist, 3)}
changed = {name: value for name, value in settings.items() if value != DEFAULTS[name]}
everyone = [first, *sorted(set(shown) - {first})]

# UMAP and the dots' translations are two background jobs. Until they end, PCA in a few editions stands in.
with st.container(key="map-jobs"):
    points = None
    if method == "umap":
        title = "Computing UMAP; PCA is shown meanwhile"
        points = ui.computed(ui.current(), title, explore.word_map, editions=[first], **changed)
    title = "Translating the dots"
    layout = ui.computed(ui.current(), title, explore.word_map, editions=everyone, size=size, method="pca")
provisional = method == "umap" and points is None
if points is None:
    points = ui.ask(explore.word_map, [first], size, "pca", dimensions)
if layout is None:
    layout = ui.ask(explore.word_map, [first, *shown[:3]], size, "pca")
words = layout.pivot(index="meaning", columns="edition", values="word")
words = words[[edition for edition in dict.fromkeys([*shown, first]) if edition in words]]
ui.reset_with((ui.current(), settings), "zoom", "picked")
ui.reset_with((word, source), "picked")

near = explore.nearest_on_map(space, layout, word, source)
translations = ui.ask(Space.translate, word, source, editions, 1).query("word != ''")
drawing, listing = st.columns([3.2, 1], gap="medium")
with drawing:
    labels = [(language_name(row.edition), row.word) for row in translations.itertuples()]
    asked = [word] != explore.example_words(space, source, EXAMPLES)[:1]
    word_map(points, words, Mark(word, near, labels, asked), (ui.current(), settings), provisional)
with listing:
    if picked := selection(len(words)):
        meaning_list(f"{ui.plural(len(picked), 'meaning')} selected", picked)
    elif ui.choice("List", LISTS, "list", label_visibility="collapsed") == "near":
        meaning_list(f"Nearest to “{word}”", near.meaning.tolist())
    else:
        translation_list(translations)
