import pandas as pd
import streamlit as st

import ui
from coco import CocoError, Space, explore
from ui import tag
from ui.sentences import sampling_note

EXAMPLES = ["water", "bread", "king", "forgive", "shepherd", "holy spirit", "fear"]
ANSWERS = 5
UNGROUPED = 24  # more cards than this are grouped by language family


def all_cards(best: pd.DataFrame, target: str) -> ui.Html:
    families: dict[str, list[ui.Html]] = {}
    for row in best.itertuples():
        family = explore.place_of(row.edition).family if len(best) > UNGROUPED else ""
        families.setdefault(family, []).append(explore.translation_card(row, row.edition == target))
    drawn = []
    for family, cards in sorted(families.items(), key=lambda group: (-len(group[1]), group[0])):
        drawn += [tag("div", "family", f"{family} · {len(cards)}"), *cards] if family else cards
    return tag("div", "cards scroll", *drawn)


def alternatives(options: pd.DataFrame, chosen: str) -> ui.Html:
    """An edition's answers, each with its share of the word's occurrences."""
    chips = [
        tag(
            "button",
            "chip chosen" if row.word == chosen else "chip",
            ui.word_tag(row.word) if row.word else tag("i", "", row.note),
            tag("small", "", f"{row.share:.0%}" if row.share >= 0.01 or not row.share else "<1%"),
            go={"to": row.edition, "as": row.word},
            title=f"In {ui.plural(row.shared, 'sentence')}. Confidence: {row.confidence:.0%}",
        )
        for row in options.itertuples()
    ]
    return tag("div", "row", tag("span", "quiet small", "Rendered as"), *chips)


def show_answers(space: Space, word: str, source: str, editions: list[str]) -> None:
    best = ui.ask(Space.translate, word, source, editions, 1)
    if best.empty:
        raise CocoError("These editions have no words in the space.")
    answered = best.edition[best.shared > 0].tolist() or best.edition.tolist()
    target = (
        ui.recall("to") if ui.recall("to") in set(best.edition) else explore.foreign_edition(answered, source)
    )
    options = ui.ask(Space.translate, word, source, target, ANSWERS)
    options = options[
        (options.shared > 1) | (options.share >= 0.05) | (options.index == 0)
    ]  # not stray links
    picked = options[(options.word == ui.recall("as")) & (options.word != "")]
    chosen = (options if picked.empty else picked).iloc[0]

    cards, sentences = st.columns([11, 9], gap="medium")
    with cards:
        if related := ui.ask(explore.related_words, word, source):
            ui.panel(tag("div", "row", tag("span", "quiet", "Related words"), *ui.chips(related)), "related")
        ui.panel(all_cards(best, target), "cards")
        sampling_note(word, source, len(editions))
        ui.downloads(lambda: space.translate(word, source, editions, ANSWERS), "translations")
    with sentences:
        if chosen.share or chosen.shared:
            translation = chosen.forms[0] if chosen.word else ""
            ui.evidence_panel(
                word, source, translation, target, alternatives(options, chosen.word), title=chosen.word
            )
        else:
            guess = f" “{chosen.word}” is only the nearest word in the space." if chosen.word else ""
            ui.notice(f"{ui.edition_label(target)} has none of the sentences with “{word}”.{guess}")


ui.header(
    "One meaning everywhere",
    "Each card is one edition's word for yours, and the longer its bar, the surer Coco is."
    " Click a card to read the sentences for and against it.",
)
space = ui.space()
columns = st.columns(3)
try:
    word, source = ui.word_query(space, EXAMPLES, columns)
except ui.Unknown as unknown:
    if not (meanings := ui.ask(Space.nearest_meanings, unknown.word, unknown.source)):
        raise
    ui.notice(f"{unknown} Here are the nearest meanings that it does have.", "warning")
    ui.panel(tag("div", "row", tag("span", "quiet", "Nearest meanings"), *ui.chips(meanings)), "meanings")
    ui.offers(unknown.offers, unknown.close)
else:
    with columns[2]:
        editions = ui.editions_picker(space, "Into", skip=source)
    show_answers(space, word, source, editions)
