"""The word map on the page. word_map.js draws it, and the address holds its zoom and selection."""

import json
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


def word_map(
    points: pd.DataFrame, words: pd.DataFrame, mark: Mark, revision: object, provisional: bool
) -> None:
    """Draw `points`, a layout of one edition. `words` is meanings × editions, the visitor's own first.

    A `provisional` layout is soon to be replaced, so the address keeps no zoom for it.
    """
    zoom, name = address.recall("zoom"), str(hash(repr((revision, provisional, list(words)))))
    data = {
        "revision": name,
        "provisional": provisional,
        "dots": _dots(name, points, words),
        "mark": mark._asdict() | {"near": mark.near.meaning.tolist(), "itself": bool(mark.near.itself.any())},
        "picked": selection(len(points)),
        "zoom": "" if provisional else zoom,
        "palette": PALETTE,
    }
    mount = st.components.v2.component("word_map", js=_SCRIPT, isolate_styles=False)
    mount(
        key="word-map", data=data, on_go_change=lambda: address.go(st.session_state["word-map"]["go"] or {})
    )


@st.cache_resource(max_entries=8, show_spinner=False)
def _dots(revision: str, _points: pd.DataFrame, _words: pd.DataFrame) -> str:
    """What stays the same from one word to the next, as JSON."""
    own = dict(zip(_points.word, _words.iloc[:, 0].fillna(_points.word), strict=True))
    levels = []
    for level in ("region", "district"):
        numbers, names = pd.factorize(_points[level])
        translated = [
            list(dict.fromkeys(own.get(word, word) for word in name.split(" · "))) for name in names
        ]
        levels.append({"of": numbers.tolist(), "names": translated})
    dots = {
        "places": _points.filter(["x", "y", "z"]).astype(float).round(3).to_numpy().tolist(),
        "counts": _points["count"].tolist(),
        "levels": levels,
        "editions": list(_words.columns),
        "languages": [language_name(edition) for edition in _words.columns],
        "words": _words.fillna("").to_numpy().tolist(),
    }
    return json.dumps(dots, ensure_ascii=False, separators=(",", ":"))
