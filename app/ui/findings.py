"""Sentences that a reviewer reads and may mark as fine. The Review and Term check pages share them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from coco import CocoError
from coco.explore import reviews
from ui import spaces
from ui.leads import text_tag
from ui.markup import Html, edition_tag, show, tag
from ui.sentences import page_of, pager

_CONTEXT = 600  # characters shown on either side of what is marked


def marked_text(edition: str, text: str, spans: Iterable[tuple[int, int]], mark: str) -> Html:
    """A sentence under its edition's name, with `spans` marked as "hit" or "other"."""
    parts = []
    for piece, marked in reviews.pieces(text, spans):
        short = piece if len(piece) <= 2 * _CONTEXT else f"{piece[:_CONTEXT]} … {piece[-_CONTEXT:]}"
        parts.append(tag("mark", mark, short) if marked else short)
    sentence = text_tag(spaces.space().corpus, edition, *parts) if text else tag("p", "quiet", "—")
    return tag("div", "", edition_tag(edition), sentence)


def decided(edition: str, topic: str = "") -> set[str]:
    """The sentences that this visitor has marked or unmarked."""
    return st.session_state.setdefault("_decided", {}).setdefault(
        (spaces.current().folder, edition, topic), set()
    )


def findings(
    rows: pd.DataFrame,
    edition: str,
    draw: Callable[[Any], Html],
    topic: Callable[[Any], str],
    key: str,
    size: int,
) -> None:
    """A page of rows, each with a button that marks it as fine for its `topic`, or undoes that."""
    space = spaces.space()

    def decide(row: Any) -> None:
        try:
            space.mark_fine(edition, row.id, topic(row), not row.fine)
            decided(edition, topic(row)).add(row.id)
        except CocoError as error:
            st.session_state["_undecided"] = error

    if error := st.session_state.pop("_undecided", None):
        raise error
    st.html(Path(__file__).with_suffix(".css"))
    for row in page_of(rows, key, size).itertuples():
        name = f"{key}-{row.id}-{topic(row)}"
        with st.container(horizontal=True, wrap=False, key=f"finding-{name}"):
            show(tag("div", "finding fine" if row.fine else "finding", draw(row)))
            label, icon = ("Undo", "undo") if row.fine else ("Fine", "check")
            st.button(label, key=f"fine-{name}", icon=f":material/{icon}:", on_click=decide, args=(row,))
    pager(len(rows), key, size)


def file_button(label: str, content: Callable[[], bytes], name: str) -> None:
    """A download that is made on the click."""
    options: dict[str, Any] = {"on_click": "ignore", "type": "tertiary", "icon": ":material/download:"}
    st.download_button(label, content, name, key=f"download-{label}", **options)
