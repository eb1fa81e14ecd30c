"""Exploring a space: evidence, splits and mergers, the term check, maps and figures. The app calls these."""

from importlib import import_module
from typing import Any

# Each name's module is imported on first use, so that a job's process loads only what it needs.
_HOMES = {
    "check_terms": "terms",
    "evidence": "sentences",
    "explain_roundtrip": "trips",
    "highlight": "sentences",
    "language_likeness": "maps",
    "language_map": "maps",
    "language_map_figure": "figures",
    "mergers": "meanings",
    "neighbourhood": "maps",
    "neighbourhood_figure": "figures",
    "saved_spaces": "library",
    "side_by_side": "comparing",
    "splits": "meanings",
    "word_map": "maps",
    "word_map_figure": "figures",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"coco.explore.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'coco.explore' has no attribute {name!r}")
