"""A graph in columns, whose nodes can be clicked."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from ui.markup import Html, tag, word_tag

_ROW = 46  # pixels
_GAP = 11  # between columns, in per cent of the width


class Node(NamedTuple):
    word: str
    caption: str = ""
    classes: str = ""
    go: dict[str, str] | None = None


class Edge(NamedTuple):
    start: Hashable
    end: Hashable
    weight: float  # from 0 to 1
    classes: str = ""


def graph(columns: Mapping[str, Mapping[Hashable, Node]], edges: Sequence[Edge]) -> Html:
    """Columns of nodes under their titles, joined from left to right."""
    height = _ROW * max(map(len, columns.values()))
    width = (100 - _GAP * (len(columns) - 1)) / len(columns)
    places, parts = {}, []
    for number, (title, nodes) in enumerate(columns.items()):
        left = number * (width + _GAP)
        box = f"left:{left:.1f}%;width:{width:.1f}%"
        parts.append(tag("span", "title", title, style=box))
        for row, (name, node) in enumerate(nodes.items()):
            middle = height * (row + 0.5) / len(nodes)
            places[name] = left, middle
            content = word_tag(node.word), tag("small", "", node.caption)
            style = f"{box};top:{middle:.0f}px"
            parts.append(
                tag("button" if node.go else "div", f"node {node.classes}", *content, go=node.go, style=style)
            )
    curves = []
    for edge in edges:
        (start, top), (end, bottom) = places[edge.start], places[edge.end]
        bend = end - _GAP / 2
        path = f"M{start + width:g} {top:g}C{bend:g} {top:g} {bend:g} {bottom:g} {end:g} {bottom:g}"
        curves.append(tag("path", edge.classes, d=path, style=f"stroke-width:{1.2 + 7 * edge.weight:.1f}"))
    lines = tag("svg", "", *curves, viewBox=f"0 0 100 {height}", preserveAspectRatio="none")
    return tag("div", "graph-frame", tag("div", "graph", lines, *parts, style=f"height:{height}px"))
