"""Draws the core's markup, in which users' text is always text, and acts on its clicks."""

from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from coco.explore import edition_tag as edition_tag
from coco.plumbing.markup import Html as Html
from coco.plumbing.markup import meter as meter
from coco.plumbing.markup import plural as plural
from coco.plumbing.markup import tag as tag
from coco.plumbing.markup import word_tag as word_tag
from ui import address

_SCRIPT = (Path(__file__).parent / "panel.js").read_text(encoding="utf-8")


def panel(content: Html, key: str) -> None:
    """Draw `content`, and act on its clicks."""
    name = f"panel-{key}"

    def clicked() -> None:
        address.go(st.session_state[name]["go"] or {})

    mount = st.components.v2.component("panel", js=_SCRIPT, isolate_styles=False)
    mount(key=name, data={"html": str(content)}, on_go_change=clicked)


def show(content: Html) -> None:
    """Draw `content`, which has nothing to click."""
    st.html(str(content))


def word_list(words: Iterable[str]) -> list[str]:
    """Words with dots between, which keep their order whatever their writing direction."""
    return [part for word in words for part in (" · ", word_tag(word))][1:]


def isolated(text: str) -> str:
    """Plain text in which each “quoted” word keeps its writing direction to itself."""
    return text.replace("“", "“\u2068").replace("”", "\u2069”")


def chips(words: Iterable[str], **go: str) -> list[Html]:
    return [tag("button", "chip", word_tag(word), go={"word": word} | go) for word in words]
