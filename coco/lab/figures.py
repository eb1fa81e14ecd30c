"""One look for figures, and tables beside the published ones."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

OURS, PAPER = "#0072b2", "#b0b0b0"
# These are safe for colour-blind readers.
COLOURS = [OURS, "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"]


def set_style() -> None:
    """Tables with one decimal, and plain figures."""
    pd.set_option("display.precision", 1, "display.max_colwidth", 110, "display.max_columns", 30)
    plt.rcParams.update(
        {
            "axes.prop_cycle": plt.cycler(color=COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "legend.frameon": False,
        }
    )


def panels(
    count: int = 1, width: float = 3.6, height: float = 3.2, columns: int = 3, **options: Any
) -> list[Axes]:
    """A new figure's axes, in rows of at most `columns`."""
    columns = min(count, columns)
    rows = -(-count // columns)
    _, grid = plt.subplots(rows, columns, figsize=(width * columns, height * rows), squeeze=False, **options)
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def bars(
    axes: Axes,
    ours: pd.Series,
    low: pd.Series | None = None,
    high: pd.Series | None = None,
    paper: pd.Series | Mapping[str, float] | None = None,
    title: str = "",
) -> None:
    """A bar for each of `ours`, with whiskers from `low` to `high`, above a grey one for the paper."""
    places, thickness = np.arange(len(ours)), 0.7 if paper is None else 0.4
    shift = 0 if paper is None else thickness / 2
    whiskers = None if low is None or high is None else np.clip([ours - low, high - ours], 0, None)
    axes.barh(places - shift, ours, thickness, xerr=whiskers, color=OURS, label="here", error_kw={"lw": 1})
    if paper is not None:
        published = pd.Series(paper, dtype=float).reindex(ours.index)
        axes.barh(places + shift, published, thickness, color=PAPER, label="paper")
        if not axes.figure.legends:
            axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    axes.set(title=title, yticks=places, yticklabels=list(ours.index), ylim=(len(ours) - 0.4, -0.6))


def with_range(score: pd.Series, low: pd.Series, high: pd.Series) -> pd.Series:
    """Text such as "52.1 (49.0–55.2)"."""
    cells = [
        "–" if pd.isna(mid) else f"{mid:.1f}" if pd.isna(lo) else f"{mid:.1f} ({lo:.1f}–{hi:.1f})"
        for mid, lo, hi in zip(score, low, high, strict=True)
    ]
    return pd.Series(cells, score.index)


def beside(ours: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
    """Each of our columns, followed by the paper's column of that name if there is one."""
    columns = {}
    for name in ours:
        columns[name, "here"] = ours[name]
        if name in paper:
            columns[name, "paper"] = paper[name].astype(object).reindex(ours.index)
    return pd.DataFrame(columns).astype(object).fillna("–")
