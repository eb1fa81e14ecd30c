"""Plotly figures. Their colours suit light and dark backgrounds alike."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coco.corpus.languages import find_edition
from coco.explore.names import edition_label

PALETTE = (
    *("#0f9d8f", "#e8743b", "#5b7fe0", "#d1518f", "#7aa72f", "#9b6bd6", "#d9a406", "#2aa7d4"),
    *("#d9534f", "#a67c52", "#3fb56b", "#8492a6", "#ef8fb0", "#4a62a8", "#b5b02e", "#b04fc0"),
)
_INK = "#1f2a2e"
_MAP_PIXELS = np.array([720, 540])  # the smallest map on which labels are sure to keep apart


def literal(text: object) -> str:
    """Text that Plotly shows as it is, and does not read as markup."""
    return html.escape(str(text), quote=False)


def canvas(traces: Sequence[Any], height: int = 580, **layout: Any) -> go.Figure:
    hidden = {"visible": False}
    plain = {
        "template": "none",
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 28, "b": 4},
        "xaxis": hidden,
        "yaxis": hidden,
        "hovermode": "closest",
        "legend": {"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant"},
    }
    return go.Figure(traces, plain | layout)


def readable(points: np.ndarray, texts: Sequence[str], limit: int = 90) -> list[int]:
    """Which labels to draw, earlier ones first, so that none covers another. `points` run from 0 to 1."""
    centres = points * _MAP_PIXELS
    halves = np.array([(4 * len(text) + 12, 16) for text in texts]).reshape(-1, 2)
    chosen: list[int] = []
    free = ((points > 0.03) & (points < 0.97)).all(axis=1)
    while free.any() and len(chosen) < limit:
        chosen.append(int(free.argmax()))
        free &= (np.abs(centres - centres[chosen[-1]]) > halves + halves[chosen[-1]]).any(axis=1)
    return chosen


def word_map_figure(layout: pd.DataFrame, labelled: str) -> go.Figure:
    """A `word_map`, coloured by region, with the regions named in the edition `labelled`.

    Hovering over a point lists its words. The dashboard's own map also names finer regions as it is zoomed.
    """
    axes = [axis for axis in "xyz" if axis in layout]
    labelled = find_edition(labelled, list(layout.edition.unique()))
    points = layout.drop_duplicates("meaning").set_index("meaning")
    lines = layout.word.map(lambda word: f"<b>{literal(word)}</b> ") + layout.edition.map(literal)
    dots = {
        "type": "scattergl" if len(axes) == 2 else "scatter3d",
        "mode": "markers",
        **{axis: points[axis].to_numpy() for axis in axes},
        "marker": {
            "color": [PALETTE[number % len(PALETTE)] for number in pd.factorize(points.region)[0]],
            "size": (3 + np.log(points["count"].to_numpy() + 1)) / (len(axes) - 1),
            "line": {"width": 0},
        },
        "hovertext": lines.groupby(layout.meaning).agg(lambda own: "<br>".join(own[:20])).tolist(),
        "hoverinfo": "text",
    }
    named = layout[layout.edition == labelled].groupby("region")
    middles = named[axes].median().loc[named.size().sort_values(ascending=False, kind="stable").index]
    low, high = points[["x", "y"]].min(), points[["x", "y"]].max()
    shares = 0.04 + 0.92 * (middles[["x", "y"]] - low) / (high - low).clip(1e-9)
    style = {"showarrow": False, "bgcolor": "rgba(255, 255, 255, 0.85)", "font": {"color": _INK}}
    labels = [
        middle.to_dict() | style | {"text": literal(name)}
        for name, middle in middles.iloc[readable(shares.to_numpy(), list(middles.index))].iterrows()
    ]
    if len(axes) == 2:
        return canvas([dots], annotations=labels, dragmode="pan")
    return canvas(
        [dots], scene={"annotations": labels} | {f"{axis}axis": {"visible": False} for axis in axes}
    )


def heat_map_figure(success: pd.DataFrame) -> go.Figure:
    """Queries × editions of 1 (came home) or 0, with the best rows and columns first."""
    rows = success.mean(axis=1).sort_values(ascending=False, kind="stable").index
    columns = success.mean().sort_values(ascending=False, kind="stable").index
    table = success.loc[rows, columns].T
    queries = [literal(query) for query in table.columns]
    editions = [literal(edition_label(edition)) for edition in table.index]
    values = table.to_numpy(float)
    cells = {
        "type": "heatmap",
        "z": values,
        "x": queries,
        "y": editions,
        "text": np.where(values > 0, "came home", "did not come home"),
        "hovertemplate": "<b>%{x}</b> through %{y}<br>%{text}<extra></extra>",
        "colorscale": [[0, PALETTE[1]], [1, "rgba(15, 157, 143, 0.45)"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }
    axis = {"type": "category", "automargin": True, "showgrid": False, "tickfont": {"size": 11}, "dtick": 1}
    return canvas(
        [cells],
        100 + min(len(editions), 200) * (22 if len(editions) < 30 else 14),
        xaxis=axis | {"side": "top", "tickangle": -90},
        yaxis=axis | {"autorange": "reversed", "dtick": -(-len(editions) // 200)},
    )
