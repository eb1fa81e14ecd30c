import streamlit as st

import ui
from coco import CocoError, Space
from coco.explore.examples import foreign_edition
from ui import tag

ui.header(
    "One meaning everywhere",
    "Each card is one edition's word for yours, and the longer its bar, the surer Coco is."
    " Click a card to read the sentences for and against it.",
)
space = ui.space()
columns = st.columns(3)
word, source = ui.word_query(
    space, ["water", "bread", "king", "forgive", "shepherd", "holy spirit", "fear"], columns
)
with columns[2]:
    editions = ui.editions_picker(space, "Into", skip=source)

best = ui.ask(Space.translate, word, source, editions, 1)
if best.empty:
    raise CocoError("These editions have no words in the space.")
target = (
    ui.recall("to")
    if ui.recall("to") in set(best.edition)
    else foreign_edition(best.edition.tolist(), source)
)
options = ui.ask(Space.translate, word, source, target, 5)
translation = ui.recall("as") if ui.recall("as") in set(options.word) else options.word.iloc[0]

cards, sentences = st.columns([11, 9], gap="medium")
with cards:
    drawn = [
        tag(
            "button",
            "card chosen" if row["edition"] == target else "card",
            ui.edition_tag(row["edition"]),
            ui.word_tag(row["word"], "big long" if len(row["word"]) > 11 else "big"),
            ui.meter(row["confidence"], "weak" if row["weak"] else ""),
            tag(
                "span",
                "between small quiet",
                tag("span", "", f"{row['confidence']:.0%}", " weak" if row["weak"] else ""),
                tag("span", "", f"{row['shared']:,} shared"),
            ),
            go={"to": row["edition"], "as": row["word"]},
            title=f"Occurs {row['count']:,} times, in {ui.plural(row['shared'], 'sentence')} with yours",
        )
        for row in best.to_dict("records")
    ]
    ui.panel(tag("div", "cards scroll", *drawn), "cards")
    ui.downloads(lambda: space.translate(word, source, editions, 5), "translations")
with sentences:
    alternatives = [
        tag(
            "button",
            "chip chosen" if row.word == translation else "chip",
            ui.word_tag(row.word),
            tag("small", "", f"{row.confidence:.0%}"),
            go={"to": target, "as": row.word},
        )
        for row in options.itertuples()
    ]
    ui.evidence_panel(
        [space.query(word, source).basis], source, [translation], target, tag("div", "row", *alternatives)
    )
