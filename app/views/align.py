import streamlit as st

import coco
import ui
from coco import CocoError, explore
from ui import tag
from ui.address import suggest

EDITIONS = 20  # shown together
FOUND = 200

ui.header(
    "Align",
    "One sentence, word by word. Point at a word, or tap it, to light its partners in every edition."
    " Click it, or tap it again, for its translations.",
)
space = ui.space()
columns = st.columns([4, 2.5, 3.5])
with columns[1]:
    source = ui.edition_picker(space, "Language", "from")
with columns[2]:
    others = ui.editions_picker(space, "Beside", "beside", skip=source, all_up_to=4, few=4)
with columns[0]:
    ui.reset_with(ui.recall("word"), "find")
    suggest("find", ui.recall("word") or next(iter(explore.example_words(space, source, ["water"])), ""))
    query = ui.text_box("Reference or words", "find", max_chars=2000, icon=":material/search:").strip()
if not query:
    raise CocoError("Type a reference such as MRK 10:25, a sentence's ID, or some of its words.")

found = ui.ask(explore.find_sentences, query, source, FOUND)
sentence = found[0]
if len(found) > 1:
    ui.reset_with((query, source), "sentence")
    label = f"The first {FOUND} sentences" if len(found) == FOUND else ui.plural(len(found), "sentence")
    sentence = ui.menu(
        label,
        found,
        "sentence",
        sentence,
        lambda id: f"{coco.reference(id)} · {space.corpus.text(source, id)[:90]}",
    )

editions = [source, *others][:EDITIONS]
words = ui.ask(explore.interlinear, sentence, editions)
*lines, word_by_word = explore.aligned_parts(space.corpus, words, editions)
row = space.corpus.row(sentence)
steps = [
    tag("button", "chip", caption, go={"find": coco.reference(space.corpus.ids[to])})
    for caption, to in (("← Previous", row - 1), ("Next →", row + 1))
    if 0 <= to < len(space.corpus)
]
ui.panel(
    tag(
        "div",
        "aligned",
        tag("div", "between", tag("h3", "", coco.reference(sentence)), tag("span", "row", *steps)),
        *lines,
        ui.heading("Word by word", "Under each word stand its partners, in the order and colours above."),
        word_by_word,
    ),
    "aligned",
)
if len(others) >= EDITIONS:
    st.caption(f"The first {EDITIONS} of the {len(others) + 1:,} editions are shown.")
ui.downloads(
    lambda: coco.readable_links(space.corpus, space.align(*editions[:2]), *editions[:2]),
    "links",
    "All links of the first two editions",
)
