"""Exploring a space: evidence, splits and mergers, the term check, maps and figures. The app calls these."""

from coco.lazy import on_first_use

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

__getattr__ = on_first_use(__name__, _HOMES)
