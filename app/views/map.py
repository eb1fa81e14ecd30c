import pandas as pd
import streamlit as st

import ui
from coco import Space, default_edition, explore, language_name
from coco.explore.maps import nearest_on_map
from ui import tag
from ui.word_map import Mark, selection, word_map

LISTED = 150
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
    size = ui.number("Meanings", "size", 1, 50_000, 2500, step=500)
    neighbours = ui.number(
        "UMAP neighbours", "neighbours", 2, 200, 15, step=5, help="More shows broader structure."
    )
    min_dist = ui.number(
        "UMAP minimum distance", "min_dist", 0.0, 1.0, 0.3, step=0.1, help="Less packs tighter."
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
drawing, listing = st.columns([3.2, 1], gap="medium")
everyone = [first, *sorted(set(shown) - {first})]
with listing:
    layout = ui.computed(ui.current(), "Translating", explore.word_map, editions=everyone, **settings)
if layout is None:  # the dots, in two editions, are quick
    layout = ui.ask(explore.word_map, [first, source], *settings.values())
words = layout.pivot(index="meaning", columns="edition", values="word")
words = words[[edition for edition in dict.fromkeys([*shown, first]) if edition in words]]
ui.reset_with((ui.current(), settings), "zoom", "picked")
ui.reset_with((word, source), "picked")

near = nearest_on_map(space, layout, word, source)
translations = ui.ask(Space.translate, word, source, editions, 1).query("word != ''")
with drawing:
    labels = [(language_name(row.edition), row.word) for row in translations.itertuples()]
    asked = [word] != explore.example_words(space, source, EXAMPLES)[:1]
    word_map(layout, words, Mark(word, near, labels, asked), (ui.current(), settings, list(words)))
with listing:
    if picked := selection(len(words)):
        meaning_list(f"{ui.plural(len(picked), 'meaning')} selected", picked)
    elif (
        ui.choice("List", {"near": "Nearest", "words": "Translations"}, "list", label_visibility="collapsed")
        == "near"
    ):
        meaning_list(f"Nearest to “{word}”", near.meaning[~near.itself].tolist())
    else:
        translation_list(translations)
