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


def word_map(
    points: pd.DataFrame, words: pd.DataFrame, mark: Mark, revision: object, provisional: bool
) -> None:
    """Draw `points`, a layout of one edition. `words` is meanings × editions, the visitor's own first.

    A `provisional` layout is soon to be replaced, so the address keeps no zoom for it.
    """
    own = dict(zip(points.word, words.iloc[:, 0].fillna(points.word), strict=True))
    levels = []
    for level in ("region", "district"):
        numbers, names = pd.factorize(points[level])
        translated = [
            list(dict.fromkeys(own.get(word, word) for word in name.split(" · "))) for name in names
        ]
        levels.append({"of": numbers.tolist(), "names": translated})
    zoom = address.recall("zoom")
    data = {
        "revision": str(hash(repr((revision, provisional, list(words))))),
        "provisional": provisional,
        "places": points.filter(["x", "y", "z"]).astype(float).round(3).to_numpy().tolist(),
        "counts": points["count"].tolist(),
        "levels": levels,
        "editions": list(words.columns),
        "languages": [language_name(edition) for edition in words.columns],
        "words": words.fillna("").to_numpy().tolist(),
        "mark": mark._asdict() | {"near": mark.near.meaning.tolist(), "itself": bool(mark.near.itself.any())},
        "picked": selection(len(points)),
        "zoom": "" if provisional else zoom,
        "palette": PALETTE,
    }
    mount = st.components.v2.component("word_map", js=_SCRIPT, isolate_styles=False)
    mount(
        key="word-map", data=data, on_go_change=lambda: address.go(st.session_state["word-map"]["go"] or {})
    )
