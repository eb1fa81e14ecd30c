"""Tables in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Corpus text must not steer the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def show(frame: pd.DataFrame) -> None:
    """Print left-aligned columns, with numbers to two places."""
    rows = [list(frame.columns), *frame.astype(object).itertuples(index=False)]
    cells = [
        [f"{v:.2f}" if isinstance(v, float) else str(v).translate(_CONTROLS) for v in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
