import streamlit as st

import ui
from coco import CocoError, Space, explore
from ui import tag
from ui.address import suggest
from ui.sentences import marked, reference

RESULTS, EDITIONS = 8, 20

ui.header(
    "Search",
    "Write a sentence in your own words, and Coco finds those nearest in meaning in other languages."
    " Words like yours are highlighted.",
)
space = ui.space()
columns = st.columns([5, 2.5, 2.5])
with columns[1]:
    source = ui.edition_picker(space, "Written in", "from")
with columns[2]:
    editions = ui.editions_picker(space, "Search in", skip=source, all_up_to=4, few=4)
with columns[0]:
    suggest("text", explore.example_sentence(space, source))
    text = ui.text_box("Sentence", "text", max_chars=2000, icon=":material/search:")
if not text.strip():
    raise CocoError("Type a sentence, or a few words.")

found = ui.ask(Space.search, text, source, editions, RESULTS)
if guessed := found.guessed.max():
    ui.notice(f"The text does not have “{guessed}”, which Coco read by spelling alone.")
if read_as := found.read_as.max():
    ui.notice(f"Words that the text lacks were read as their nearest meanings ({read_as}).")
results = []
ranked = found.sort_values("score", ascending=False, kind="stable")
for sentence, hits in list(ranked.groupby("id", sort=False))[:RESULTS]:
    lines = []
    for edition, spans in ui.ask(
        explore.matching_words, text, source, sentence, hits.edition[:EDITIONS].tolist()
    ).items():
        if own := space.corpus.text(edition, sentence):
            line = marked(space.corpus, edition, own, {"hit": spans}, "source" if edition == source else "")
            lines.append(tag("div", "item", ui.edition_tag(edition), line))
    score = tag("span", "small quiet", f"likeness {hits.score.iloc[0]:.2f}")
    results.append(tag("div", "pair", tag("div", "row", reference(sentence), score), *lines))
ui.show(tag("div", "results", *results))
if len(editions) > EDITIONS:
    st.caption(f"Each sentence is shown in {EDITIONS} editions, and the download has them all.")
ui.downloads(found, "search")
