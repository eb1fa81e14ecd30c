import streamlit as st

import ui
from coco import CocoError, Space
from coco.explore.examples import example_sentence
from coco.explore.sentences import echoes
from ui import tag
from ui.address import suggest
from ui.sentences import reference, sentence

ui.header(
    "Search",
    "Write a sentence in your own words, and Coco finds the sentences nearest in meaning in other languages."
    " The words that match yours are highlighted, and your own edition's text follows in grey.",
)
space = ui.space()
columns = st.columns([5, 2.5, 2.5])
with columns[1]:
    source = ui.edition_picker(space, "Written in", "from")
with columns[2]:
    editions = ui.editions_picker(space, "Search in", skip=source, all_up_to=20, few=12)
with columns[0]:
    suggest("text", example_sentence(space, source))
    text = ui.text_box("Sentence", "text", max_chars=2000, icon=":material/search:")
if not text.strip():
    raise CocoError("Type a sentence, or a few words.")

found = ui.ask(Space.search, text, source, editions, 20)
results = []
for sentence_id, hits in list(found.groupby("id", sort=False))[:8]:
    lines = [
        tag(
            "div",
            "item",
            tag("div", "", ui.edition_tag(hit.edition), tag("span", "quiet small", f" {hit.score:.2f}")),
            sentence(
                space.corpus,
                hit.edition,
                hit.text,
                {"hit": echoes(space, text, source, hit.text, hit.edition)},
            ),
        )
        for hit in hits[:4].itertuples()
    ]
    if own := space.corpus.text(source, sentence_id):
        lines.append(
            tag("div", "item", ui.edition_tag(source), sentence(space.corpus, source, own, {}, "source"))
        )
    results.append(tag("div", "pair wide", reference(sentence_id), *lines))
ui.show(tag("div", "", *results))
ui.downloads(found, "search")
