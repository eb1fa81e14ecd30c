"""Plotly figures. Their colours suit light and dark backgrounds alike."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from coco.corpus.languages import language_name
from coco.explore.maps import spread
from coco.explore.names import edition_label

PALETTE = (
    *("#0f9d8f", "#e8743b", "#5b7fe0", "#d1518f", "#7aa72f", "#9b6bd6", "#d9a406", "#2aa7d4"),
    *("#d9534f", "#a67c52", "#3fb56b", "#8492a6", "#ef8fb0", "#4a62a8", "#b5b02e", "#b04fc0"),
)
_FAINT, _AMBER, _INK = "rgba(128, 128, 128, 0.25)", "#fbbf24", "#1f2a2e"
_MAP_PIXELS = np.array([720, 540])  # the smallest map on which labels are sure to keep apart


def literal(text: object) -> str:
    """Text that Plotly shows as it is, and does not read as markup."""
    return html.escape(str(text), quote=False)


def colours(editions: Iterable[str]) -> dict[str, str]:
    """A colour for each language's name."""
    names = sorted(set(map(language_name, editions)))
    return {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(names)}


def _canvas(traces: Sequence[Any], height: int = 580, **layout: Any) -> go.Figure:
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


def _hover(words: pd.DataFrame, language: str) -> list[str]:
    pairs = zip(words.word.tolist(), words["count"].tolist(), strict=True)
    return [f"<b>{literal(word)}</b><br>{literal(language)} · {count:,}×" for word, count in pairs]


def readable(points: np.ndarray, texts: Sequence[str], limit: int = 90) -> list[int]:
    """Which labels to draw, earlier ones first, so that none covers another. `points` run from 0 to 1."""
    centres = points * _MAP_PIXELS
    halves = np.array([(4 * len(text) + 12, 16) for text in texts]).reshape(-1, 2)
    kept: list[int] = []
    free = ((points > 0.03) & (points < 0.97)).all(axis=1)
    while free.any() and len(kept) < limit:
        kept.append(int(free.argmax()))
        free &= (np.abs(centres - centres[kept[-1]]) > halves + halves[kept[-1]]).any(axis=1)
    return kept


def word_map_figure(
    layout: pd.DataFrame,
    labelled: str,
    near: pd.DataFrame | None = None,
    zoom: float = 1,
    window: Sequence[Sequence[float]] | None = None,
) -> go.Figure:
    """A `word_map`, coloured by language, with labels from the edition `labelled`.

    `near`, from `nearest_on_map`, is ringed, and `zoom` closes in on it. Labels suit `window`, the ranges of
    x and y, if there is one. A point's `customdata` is its index.
    """
    axes = [axis for axis in "xyz" if axis in layout]
    flat = len(axes) == 2
    size = (9 if len(layout) < 300 else 5 if len(layout) < 8000 else 3.5) * (zoom**0.3 if flat else 0.5)

    def dots(rows: pd.DataFrame, **style: Any) -> dict[str, Any]:
        places = {axis: rows[axis].to_numpy(np.float32) for axis in axes}
        return {"type": "scattergl" if flat else "scatter3d", "mode": "markers", **places, **style}

    editions = layout.edition.unique()
    palette, languages = colours(editions), layout.edition.map({e: language_name(e) for e in editions})
    traces = [
        dots(
            words,
            name=literal(name),
            customdata=words.index.to_numpy(np.int32),
            marker={"color": palette[name], "size": size, "opacity": 0.7},
            hovertext=np.array(_hover(words, name), object),
            hoverinfo="text",
        )
        for name, words in layout.groupby(languages)
    ]
    low, high = layout[["x", "y"]].min().to_numpy(), layout[["x", "y"]].max().to_numpy()
    centre, reach = (low + high) / 2, np.maximum(high - low, 1e-3) * 0.56 / zoom
    own = layout[layout.edition == labelled]
    candidates = [own.iloc[np.roll(np.arange(len(own)), -min(60, len(own) // 8))]]  # grammar words last
    if near is not None:
        ring = {"size": size + 7, "color": "rgba(0, 0, 0, 0)", "line": {"color": _AMBER, "width": 1.5}}
        traces.append(dots(near, marker=ring, hoverinfo="skip", showlegend=False))
        candidates.insert(0, near[:1])
        if zoom > 1:
            centre = near[["x", "y"]].to_numpy()[0]
    if window:
        centre, reach = np.mean(window, axis=1), np.maximum(np.ptp(window, axis=1) / 2, 1e-6)
    if (reach < (high - low) / 4).all():  # close up, there is room for other languages
        candidates.append(layout.sort_values("row", kind="stable"))
    words = pd.concat(candidates)
    shown = (words[["x", "y"]].to_numpy() - centre + reach) / (2 * reach)
    labels = _labels(words.iloc[readable(shown, words.word.tolist(), 50 if flat else 16)], axes)
    if near is not None and labels and labels[0]["x"] == near.x.iloc[0]:
        labels[0] |= {
            "name": "query",
            "bgcolor": _AMBER,
            "font": {"size": 16, "color": _INK, "weight": 700},
            "yshift": 18,
        }
    if not flat:
        wall = {"title": "", "showticklabels": False, "showbackground": False, "gridcolor": _FAINT}
        scene = {"camera": {"eye": dict.fromkeys(axes, 0.85)}, "annotations": labels}
        return _canvas(traces, scene=scene | {f"{axis}axis": wall | {"zeroline": False} for axis in axes})
    ranges: dict[str, Any] = {
        f"{axis}axis": {"visible": False, "range": [middle - half, middle + half]}
        for axis, middle, half in zip(axes, centre, reach, strict=True)
    }
    return _canvas(traces, dragmode="lasso", showlegend=len(palette) <= 30, annotations=labels, **ranges)


def _labels(words: pd.DataFrame, axes: Sequence[str]) -> list[dict[str, Any]]:
    """Annotations, since WebGL's dots would cover plain text."""
    style = {"name": "label", "showarrow": False, "yshift": 11, "bgcolor": "rgba(255, 255, 255, 0.85)"}
    return [
        {axis: word[axis] for axis in axes} | style | {"text": literal(word["word"]), "font": {"color": _INK}}
        for word in words.to_dict("records")
    ]


def _named_points(points: pd.DataFrame, names: Sequence[str], hover: Sequence[str], **style: Any) -> dict:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": points.x.to_numpy(),
        "y": points.y.to_numpy(),
        "customdata": points.index.tolist(),
        "text": list(names),
        "textposition": "top center",
        "textfont": {"size": 14},
        "hovertext": list(hover),
        "hoverinfo": "text",
        "cliponaxis": False,
        "unselected": {"marker": {"opacity": 0.6}},
    } | style


_ROOMY: dict[str, Any] = {
    "xaxis": {"visible": False, "range": [-0.09, 1.09]},
    "yaxis": {"visible": False, "range": [-0.04, 1.07]},
}


def neighbourhood_figure(words: pd.DataFrame) -> go.Figure:
    """A `neighbourhood`, with every word labelled. Nearer words have larger points."""
    traces = []
    for name, colour in colours(words.edition).items():
        own = words[words.edition.map(language_name) == name]
        names = [literal(word) if place else f"<b>{literal(word)}</b>" for place, word in own.word.items()]
        marker = {"color": colour, "size": 5 + 11 * own.score.clip(0, 1).to_numpy() ** 2}
        traces.append(_named_points(own, names, _hover(own, name), name=literal(name), marker=marker))
    return _canvas(traces, dragmode="lasso", **_ROOMY)


def language_map_figure(layout: pd.DataFrame) -> go.Figure:
    """A `language_map`. A line joins each edition to the one most like it, and colours show the groups."""
    names = [language_name(edition) for edition in layout.edition]
    if len(names) < 40:  # there is room to tell editions of one language apart
        names = [
            edition_label(e) if names.count(n) > 1 else n for e, n in zip(layout.edition, names, strict=True)
        ]
    points = layout[["x", "y"]].to_numpy()
    if len(layout) <= 150:
        points, shown = spread(points, *((7, 14) if len(names) < 40 else (11, 24))), list(range(len(layout)))
    else:
        points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
        shown = readable(points, names)
    layout = layout.assign(x=points[:, 0], y=points[:, 1])
    partners = pd.Index(layout.edition).get_indexer([nearest[0] for nearest in layout.nearest])
    x, y = np.stack([points, points[partners], np.full_like(points, np.nan)], axis=1).reshape(-1, 2).T
    lines = {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip"}
    labels = [literal(name) if place in shown else "" for place, name in enumerate(names)]
    hover = [f"<b>{literal(name)}</b><br>{literal(e)}" for name, e in zip(names, layout.edition, strict=True)]
    few = len(layout) < 40
    marker = {
        "color": [PALETTE[(group - 1) % len(PALETTE)] for group in layout.group],
        "size": 14 if few else 9,
    }
    dots = _named_points(layout, labels, hover, marker=marker, textfont={"size": 14 if few else 11})
    joined = lines | {"line": {"color": "rgba(128, 128, 128, 0.35)", "width": 1.2}}
    return _canvas([joined, dots], 580 if few else 660, showlegend=False, dragmode="pan", **_ROOMY)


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
    return _canvas(
        [cells],
        100 + min(len(editions), 200) * (22 if len(editions) < 30 else 14),
        xaxis=axis | {"side": "top", "tickangle": -90},
        yaxis=axis | {"autorange": "reversed", "dtick": -(-len(editions) // 200)},
    )


def training_figure(steps: pd.DataFrame) -> go.Figure:
    """An animation of `drawing_together`. Each edition's labels keep to their own side of the points."""
    sides = ("top center", "bottom center", "middle right", "middle left")

    def traces(step: pd.DataFrame) -> list[dict]:
        drawn = []
        for place, (edition, words) in enumerate(step.groupby("edition", sort=False)):
            names, colour = [literal(word) for word in words.word], PALETTE[place % len(PALETTE)]
            style = {"marker": {"color": colour, "size": 9}, "textfont": {"color": colour, "size": 14}}
            side, name = sides[place % len(sides)], literal(language_name(edition))
            padded = [f"\u00a0\u00a0\u00a0{name}\u00a0\u00a0\u00a0" for name in names]
            drawn.append(_named_points(words, padded, names, name=name, textposition=side, **style))
        return drawn

    frames = [{"name": str(epochs), "data": traces(step)} for epochs, step in steps.groupby("epochs")]
    glide = {"frame": {"duration": 600, "redraw": False}, "transition": {"duration": 600, "easing": "linear"}}
    stops = [
        {"label": f["name"], "method": "animate", "args": [[f["name"]], glide | {"mode": "immediate"}]}
        for f in frames
    ]
    play = {"label": "▶ Play", "method": "animate", "args": [None, glide]}
    figure = _canvas(
        frames[0]["data"],
        520,
        sliders=[{"steps": stops, "currentvalue": {"prefix": "Epochs: "}, "x": 0.1, "len": 0.88}],
        updatemenus=[{"type": "buttons", "buttons": [play], "showactive": False, "x": 0.08, "y": -0.07}],
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        **{
            f"{a}axis": {"visible": False, "range": [steps[a].min() - 0.15, steps[a].max() + 0.15]}
            for a in "xy"
        },
    )
    figure.frames = frames
    return figure
