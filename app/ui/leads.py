"""A word leads from any page to any other: a click on it opens a menu of the pages that take a word."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from coco import Corpus
from ui import address
from ui.markup import Html, tag, word_tag

_SCRIPT = (Path(__file__).parent / "leads.js").read_text(encoding="utf-8")


def word_link(word: str, edition: str, classes: str = "") -> Html:
    """A word that opens the menu. It may stand in `show` or `panel`, but not inside another button."""
    data: dict = {"data-word": word, "data-edition": edition, "aria-haspopup": "menu"}
    return tag("button", f"lead {classes}", word_tag(word), **data)


def leads_button(word: str, edition: str) -> Html:
    """A chip that opens the menu for the word that a page is about."""
    data: dict = {"data-word": word, "data-edition": edition, "aria-haspopup": "menu"}
    return tag("button", "chip onward", "Take ", word_tag(word), " to…", **data)


def text_tag(corpus: Corpus, edition: str, *content: object, classes: str = "", name: str = "p") -> Html:
    """Running text in its edition's direction. Any word or selected phrase in it opens the menu."""
    data: dict = {"data-edition": edition, "dir": corpus[edition].direction}
    return tag(name, classes, *content, **data)


def menu(pages: Mapping[str, str]) -> None:
    """Put the menu on the page. `pages` gives each page's name its title."""

    def chosen() -> None:
        if go := dict(st.session_state["leads"]["go"] or {}):
            if go["page"] == "search":
                go["text"] = go["word"]
            elif go["page"] == "terms" and go["word"] not in (terms := address.recall("terms")).splitlines():
                go["terms"] = f"{go['word']}\n{terms}".strip()
            address.go(go)

    mount = st.components.v2.component("leads", js=_SCRIPT, isolate_styles=False)
    mount(key="leads", data={"pages": list(pages.items())}, on_go_change=chosen)
