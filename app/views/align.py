import pandas as pd
import streamlit as st

import coco
import ui
from coco import CocoError, explore
from ui import Html, tag
from ui.address import suggest

EDITIONS = 20  # shown together
TOKENS = 400  # shown of one sentence
FOUND = 200


def word(words: pd.DataFrame, number: int, source: str, target: str) -> Html:
    """A word that lights its partners, and opens its translations."""
    own = words.loc[number]
    into = target if own.edition == source else source
    data: dict = {"data-number": number, "data-partners": " ".join(map(str, own.partners))}
    go = {"page": "translate", "word": own.token, "from": own.edition, "to": into}
    return tag("button", "word" if own.partners else "word alone", own.word, go=go, **data)


def as_written(words: pd.DataFrame, edition: str, editions: list[str]) -> Html:
    own = words[words.edition == edition]
    parts = [
        part
        for number, row in own[:TOKENS].iterrows()
        for part in (row.before, word(words, number, editions[0], editions[1]), row.after)
    ]
    rest = f" … and {len(own) - TOKENS:,} more words" if len(own) > TOKENS else ""
    text = tag("p", "", *parts, rest, dir=space.corpus[edition].direction)
    name = tag("span", f"key tone-{editions.index(edition) % 6}", ui.edition_tag(edition))
    return tag("div", "item", name, text if parts else tag("p", "quiet", "This edition lacks the sentence."))


def word_by_word(words: pd.DataFrame, editions: list[str]) -> Html:
    """The first edition's words, each above its partners in the others."""
    columns = []
    for number, row in words[words.edition == editions[0]][:TOKENS].iterrows():
        cells = []
        for tone, edition in enumerate(editions):
            shown = [n for n in sorted([number, *row.partners]) if words.edition[n] == edition]
            content = [part for n in shown for part in (word(words, n, editions[0], editions[1]), " ")]
            direction, name = space.corpus[edition].direction, ui.edition_label(edition)
            cells.append(tag("div", f"tone-{tone % 6}", *content or "·", dir=direction, title=name))
        columns.append(tag("div", "column", *cells))
    return tag("div", "interlinear", *columns, dir=space.corpus[editions[0]].direction)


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
        *(as_written(words, edition, editions) for edition in editions),
        ui.heading("Word by word", "Under each word stand its partners, in the order and colours above."),
        word_by_word(words, editions),
    ),
    "aligned",
)
if len(others) >= EDITIONS:
    st.caption(f"The first {EDITIONS} of the {len(others) + 1:,} editions are shown.")
ui.downloads(
    lambda: coco.readable_links(space.corpus, space.align(*editions[:2]), *editions[:2]),
    "links",
    f"All links with {ui.edition_label(editions[1])}",
)
