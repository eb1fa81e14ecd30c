"""Headings, notices, tables and progress."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from backend.uploads import by_name
from coco import reporting, table_bytes
from coco.plumbing import markup
from ui.markup import Html, isolated, meter, show, tag


def header(title: str, how_to_read: str) -> None:
    show(tag("header", "page", tag("h1", "", title), tag("p", "", how_to_read)))


def section(title: str, explanation: str = "") -> None:
    show(heading(title, explanation))


def heading(title: object, explanation: str = "") -> Html:
    return tag("div", "section", tag("h3", "", title), tag("p", "", explanation) if explanation else "")


def notice(text: str, kind: str = "info") -> None:
    """A message, shown literally. `kind` is "info", "warning" or "success"."""
    show(
        tag("div", f"notice {kind}", isolated(by_name(text)), role="alert" if kind == "warning" else "status")
    )


def tiles(figures: Mapping[str, object]) -> None:
    """A row of large figures, each over its caption. Beside the count 1, "edition(s)" reads "edition"."""
    show(markup.tiles(figures))


def downloads(table: pd.DataFrame | Callable[[], pd.DataFrame], stem: str, label: str = "") -> None:
    """Buttons for a table as CSV and xlsx. A table given as a function is made on the click.

    Streamlit reads `label` as Markdown, so it must hold none of the user's text.
    """

    def content(suffix: str) -> bytes:
        frame = table() if callable(table) else table
        return table_bytes(
            frame.map(lambda cell: ", ".join(cell) if isinstance(cell, list) else cell), suffix
        )

    with st.container(horizontal=True):
        for suffix, name in ((".csv", "CSV"), (".xlsx", "Excel")):
            st.download_button(
                f"{label} as {name}" if label else name,
                partial(content, suffix),
                stem + suffix,
                key=f"download-{stem}{suffix}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def table(frame: pd.DataFrame, stem: str, **options: Any) -> None:
    st.dataframe(frame, hide_index=True, **options)
    downloads(frame, stem)


def bar(label: str, done: int, total: int | None) -> Html:
    """One step of long work. Without a total the bar only shows that something is happening."""
    count = f"{done:,} of {total:,}" if total and total > 1 else ""
    line = tag("div", "between", tag("span", "", label), tag("span", "quiet", count))
    return tag("div", "progress", line, meter(done / total) if total and count else meter(0.3, "busy"))


@contextmanager
def progress(container: Any = st) -> Iterator[None]:
    """Show the progress of the work in this block, if it takes long enough to notice."""
    place, due = container.empty(), time.monotonic() + 0.4
    outside = copy_context()  # Streamlit would record what a cached function draws, and fail to replay it

    def listen(label: str, done: int, total: int | None) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            outside.copy().run(place.html, str(bar(label, done, total)))

    try:
        with reporting(listen):
            yield
    finally:
        place.empty()
