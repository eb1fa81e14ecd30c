"""HTML in which users' text is always text, and whose parts can be clicked."""

import html
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st

from coco import language_name
from coco.explore import edition_version
from ui import address

_SCRIPT = (Path(__file__).parent / "panel.js").read_text(encoding="utf-8")


class Html(str):
    """Markup that `tag` built. Any other string is escaped."""


def tag(
    name: str, classes: str = "", *content: object, go: dict[str, str] | None = None, **attributes: object
) -> Html:
    """An element. A click on it changes the view by `go`, where the key "page" opens another page."""
    attributes |= {"class": classes} | ({"data-go": json.dumps(go, ensure_ascii=False)} if go else {})
    written = "".join(
        f' {key}="{html.escape(str(value))}"' for key, value in attributes.items() if value != ""
    )
    inside = "".join(part if isinstance(part, Html) else html.escape(str(part)) for part in content)
    return Html(f"<{name}{written}>{inside}</{name}>")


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


def edition_tag(edition: str) -> Html:
    return tag(
        "span",
        "edition",
        language_name(edition),
        " ",
        tag("small", "", edition_version(edition)),
        title=edition,
    )


def word_tag(word: str, classes: str = "") -> Html:
    """A word, isolated so that its writing direction cannot disturb its neighbours."""
    return tag("bdi", classes, word)


def word_list(words: Iterable[str]) -> list[str]:
    """Words with dots between, which keep their order whatever their writing direction."""
    return [part for word in words for part in (" · ", word_tag(word))][1:]


def isolated(text: str) -> str:
    """Plain text in which each “quoted” word keeps its writing direction to itself."""
    return text.replace("“", "“\u2068").replace("”", "\u2069”")


def chips(words: Iterable[str], **go: str) -> list[Html]:
    return [tag("button", "chip", word_tag(word), go={"word": word} | go) for word in words]


def meter(share: float, classes: str = "") -> Html:
    return tag("span", f"meter {classes}", tag("i", "", style=f"width:{100 * max(share, 0):.0f}%"))


def plural(count: Any, noun: str, nouns: str = "") -> str:
    """A count with its noun: "1 edition", "1,800 sentences". Give `nouns` if it is not `noun` with an s."""
    return f"{count:,.0f} {noun if count == 1 else nouns or noun + 's'}"
