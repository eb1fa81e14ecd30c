"""The world map of the atlas, and the map of editions by likeness. A dot's `customdata` is its row."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial import KDTree

from coco.corpus.languages import language_name
from coco.explore.figures import PALETTE, canvas, literal, readable
from coco.explore.names import edition_label
from coco.explore.places import UNPLACED
from coco.explore.sharing import DIFFERENT, ONE, STATES, UNKNOWN

_GREY = "#8492a6"
# Shapes differ too, for print and for readers who do not see the colours apart.
_MARKERS = {
    UNKNOWN: {"color": _GREY, "symbol": "circle-open"},
    DIFFERENT: {"color": PALETTE[1], "symbol": "square"},
    ONE: {"color": PALETTE[0], "symbol": "circle"},
}
_GAP = 0.075  # between dots, on a map that is 5.4 wide
_CROWD = 300  # languages; more are drawn small, exactly where they are


def world_map_figure(table: pd.DataFrame, chosen: str = "") -> go.Figure:
    """A table from `one_word`, or one split of `distinctions`, on the earth. The language `chosen` is ringed.

    Dots that would cover each other are moved a little apart. Unplaced languages have no dot.
    """
    table = table.reset_index(drop=True).dropna(subset=["latitude", "longitude"])
    points, few = (
        _project(table.longitude.to_numpy(float), table.latitude.to_numpy(float)),
        len(table) <= _CROWD,
    )
    points, size = (_apart(points), 9) if few else (points, 5)
    x, y = _land().T
    shading = {"fill": "toself", "fillcolor": "rgba(128, 128, 128, 0.18)", "line": {"width": 0}}
    traces = [{"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "showlegend": False} | shading]
    for state, marker in _MARKERS.items():
        own = (table.state == STATES[state]).to_numpy()
        hover = [
            f"<b>{literal(row.name)}</b> · {literal(row.family)}<br>"
            + literal(" / ".join(dict.fromkeys([row.first_word or "?", row.second_word or "?"])))
            for row in table[own].itertuples()
        ]
        traces.append(
            _dots(points[own], table.index[own], hover, name=STATES[state], marker=marker | {"size": size})
        )
    traces.append(_ring(points[(table.language == chosen).to_numpy()], size))
    across = {"visible": False, "range": [-2.3, 2.7], "constrain": "domain"}
    down = {"visible": False, "range": [-1.05, 1.33], "scaleanchor": "x", "constrain": "domain"}
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "traceorder": "reversed"}
    return canvas(traces, 350, xaxis=across, yaxis=down, legend=legend, margin=dict.fromkeys("lrtb", 2))


def language_map_figure(layout: pd.DataFrame, chosen: str = "") -> go.Figure:
    """A `language_map`, coloured by family. `chosen` is ringed, and joined to the three most like it."""
    layout, few = layout.reset_index(drop=True), len(layout) < 40
    points, rows = layout[["x", "y"]].to_numpy(), pd.Index(layout.edition)
    languages = layout.edition.map(language_name)
    names = layout.edition.map(edition_label).where(languages.duplicated(keep=False) & few, languages)
    own = rows.get_indexer([chosen] if chosen in rows else [])
    partners = rows.get_indexer([name for row in own for name in layout.nearest[row][:3]])
    x, y = np.reshape([(points[own[0]], points[row], [np.nan] * 2) for row in partners], (-1, 2)).T
    traces = [
        {
            "x": x,
            "y": y,
            "mode": "lines",
            "line": {"color": _GREY, "width": 1},
            "hoverinfo": "skip",
            "showlegend": False,
        }
    ]

    firsts = names.drop_duplicates().map(names.value_counts()).sort_values(ascending=False, kind="stable")
    order = pd.unique(np.concatenate([own, partners, firsts.index]))
    closest = KDTree(points).query(points, 2)[1][:, 1]
    sides = np.where(few & (points[closest, 1] > points[:, 1]), "bottom center", "top center")
    scaled = 0.5 + 0.9 * (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(
        points, axis=0
    ).max().clip(1e-9)
    labelled = np.isin(
        layout.index, order[readable(scaled[order] * [0.85, 1] + [0.075, 0], names[order].tolist())]
    )
    labelled |= len(layout) <= 20
    sizes = layout.family[layout.family != UNPLACED].value_counts()
    colours = [colour for colour in PALETTE if colour != _GREY][:10]
    large = sizes.index[sizes > (len(sizes) > len(colours))][: len(colours)]
    for family, colour in [*zip(large, colours, strict=False), ("Other", _GREY)]:
        mine = (layout.family.where(layout.family.isin(large), "Other") == family).to_numpy()
        hover = [
            f"<b>{literal(edition_label(row.edition))}</b><br>{literal(row.family)}"
            for row in layout[mine].itertuples()
        ]
        style: dict[str, Any] = {
            "mode": "markers+text",
            "textposition": sides[mine].tolist(),
            "textfont": {"size": 13 if few else 11},
        }
        style |= {"text": names.where(labelled, "")[mine].map(literal).tolist(), "cliponaxis": False}
        marker = {"color": colour, "size": 13 if few else 9}
        traces.append(
            _dots(points[mine], layout.index[mine], hover, name=literal(family), marker=marker, **style)
        )
    traces.append(_ring(points[own], 13 if few else 9))
    return canvas(traces, 560, yaxis={"visible": False, "scaleanchor": "x"})


def _dots(points: np.ndarray, rows: pd.Index, hover: list[str], **style: Any) -> dict[str, Any]:
    places = {"x": points[:, 0].tolist(), "y": points[:, 1].tolist(), "customdata": rows.tolist()}
    return {"mode": "markers", "hovertext": hover, "hoverinfo": "text", **places, **style}


def _ring(points: np.ndarray, size: float) -> dict[str, Any]:
    marker = {"symbol": "circle-open", "size": size + 10, "color": PALETTE[6], "line": {"width": 3}}
    return {
        "x": points[:, 0],
        "y": points[:, 1],
        "mode": "markers",
        "marker": marker,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _project(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """The Equal Earth projection (Šavrič, Patterson and Jenny 2018)."""
    height = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(np.radians(latitude)))
    x = 2 / np.sqrt(3) * np.radians(longitude) * np.cos(angle) / height.deriv()(angle)
    return np.column_stack([x, height(angle)])


@cache
def _land() -> np.ndarray:
    """The coasts, projected, with a gap after each."""
    rings = json.loads((files("coco.data") / "land.json").read_text("utf-8"))
    corners = np.concatenate([[*ring, np.nan, np.nan] for ring in rings]).reshape(-1, 2)
    return _project(*corners.T).astype(np.float32)


def _apart(points: np.ndarray) -> np.ndarray:
    turns = np.arange(len(points))
    points = points + 1e-4 * np.column_stack([np.cos(turns), np.sin(turns)])  # some coincide
    for _ in range(40):
        one, two = KDTree(points).query_pairs(_GAP, output_type="ndarray").T
        between = points[one] - points[two]
        push = 0.4 * between * (_GAP / np.linalg.norm(between, axis=1, keepdims=True) - 1)
        np.add.at(points, one, push)
        np.subtract.at(points, two, push)
    return points
