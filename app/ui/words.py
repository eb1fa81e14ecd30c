"""The Word box that most pages start from, with its examples and suggestions."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from coco import CocoError, Space
from coco.explore import completions, edition_label, example_words
from ui import address
from ui.display import notice
from ui.inputs import edition_picker, text_box
from ui.leads import leads_button
from ui.markup import Html, chips, panel, show, tag

WORD_HELP = (
    'Type a word or a phrase. A word stands for all its forms, `"waters"` in quotation marks is that form'
    " alone, and in `baptiz*` the star is any letters."
)


def word_query(
    space: Space,
    examples: Sequence[str],
    columns: Sequence[Any],
    offer: bool = True,
    optional: bool = False,
    among: Sequence[str] | None = None,
) -> tuple[str, str]:
    """A word and its edition, from widgets in two `columns`. An unknown word ends the page with offers."""
    with columns[1]:
        source = edition_picker(space, "Language", "from", among)
    offered = example_words(space, source, examples)
    _follow(space, source, offered[0] if offered else "")
    with columns[0]:
        word = text_box("Word", "word", help=WORD_HELP, icon=":material/search:", autocomplete="off").strip()
    try:
        query = space.query(word, source) if word or not optional else None
    except CocoError as error:
        if word and not str(error).startswith("No known words"):
            raise
        close = completions(space, word, source)
        message = (
            f"No known words: {edition_label(source)} does not have “{word}”." if word else "Type a word."
        )
        raise Unknown(message, close or offered, bool(close), word, source) from None
    word = query.word if query else ""
    address.reset_with((word, source), "as", "side")
    onward = [leads_button(word, source)] if word else []
    if query and query.guessed:
        notice(f"The text does not have “{word}”, so this answers for “{query.basis}”.")
        offers(completions(space, word, source) or [query.basis], close=True)
    elif offer:
        offers([other for other in offered if other != word], False, *onward)
    elif onward:
        show(tag("div", "row", *onward))
    return word, source


def offers(words: Sequence[str], close: bool, *more: Html) -> None:
    """Words to click: corrections if they are `close` to what was typed, or else examples."""
    panel(
        tag("div", "row", tag("span", "quiet", "Did you mean" if close else "Try"), *chips(words), *more),
        "offers",
    )


class Unknown(CocoError):
    """A word that the edition lacks, with words to offer in its place."""

    def __init__(self, message: str, offers: Sequence[str], close: bool, word: str, source: str) -> None:
        super().__init__(message)
        self.offers, self.close, self.word, self.source = offers, close, word, source


def _follow(space: Space, source: str, example: str) -> None:
    """Start on an example, and keep the meaning when only the language or the space changes."""
    word, here = address.recall("word"), (address.recall("space"), source)
    last_word, (last_space, last_source) = st.session_state.get("_last_query", (None, here))
    if word == last_word and (last_space, last_source) != here and not _knows(space, word, source):
        if last_space != here[0]:
            address.forget("word")
        elif _knows(space, word, last_source):
            with suppress(CocoError, IndexError):
                address.remember(
                    {"word": space.translate(word, last_source, source, k=1).word.iloc[0] or word}
                )
    address.suggest("word", example)
    st.session_state["_last_query"] = address.recall("word"), here


def _knows(space: Space, word: str, edition: str) -> bool:
    try:
        return not space.query(word, edition).guessed
    except CocoError:
        return False
