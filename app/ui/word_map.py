"""The word map on the page. word_map.js draws it, and the address holds its zoom and selection."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
import streamlit as st

from coco import language_name
from coco.explore.figures import PALETTE
from ui import address

_SCRIPT = "\n".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("word_map_paint.js", "word_map.js")
)


class Mark(NamedTuple):
    """The word that the page is about."""

    word: str
    near: pd.DataFrame  # from `nearest_on_map`
    translations: list[tuple[str, str]]  # a language and a word
    asked: bool  # it is the visitor's own, so the map opens on it


def selection(meanings: int) -> list[int]:
    """The meanings that the visitor has selected. The address has a bit for each, in hexadecimal."""
    try:
        bits = int(address.recall("picked"), 16)
    except ValueError:
        return []
    return [meaning for meaning in range(meanings) if bits >> meaning & 1]


def word_map(layout: pd.DataFrame, words: pd.DataFrame, mark: Mark, revision: object) -> None:
    """Draw `layout`, labelled from `words`: meanings × editions, with the visitor's own edition first."""
    points = layout[layout.edition == layout.edition.iloc[0]]
    own = layout[layout.edition == words.columns[0]].set_index("meaning").reindex(points.meaning)
    levels = []
    for level in ("region", "district"):
        numbers, names = pd.factorize(points[level])
        translated = own[level].where(own[level] != "").groupby(numbers).first()
        levels.append({"of": numbers.tolist(), "names": translated.fillna(pd.Series(names)).tolist()})
    data = {
        "revision": str(hash(repr(revision))),
        "places": points.filter(["x", "y", "z"]).astype(float).round(3).to_numpy().tolist(),
        "counts": points["count"].tolist(),
        "levels": levels,
        "editions": list(words.columns),
        "languages": [language_name(edition) for edition in words.columns],
        "words": words.fillna("").to_numpy().tolist(),
        "mark": mark._asdict() | {"near": mark.near.meaning.tolist(), "itself": bool(mark.near.itself.any())},
        "picked": selection(len(points)),
        "zoom": address.recall("zoom"),
        "palette": PALETTE,
    }
    mount = st.components.v2.component("word_map", js=_SCRIPT, isolate_styles=False)
    mount(
        key="word-map", data=data, on_go_change=lambda: address.go(st.session_state["word-map"]["go"] or {})
    )
