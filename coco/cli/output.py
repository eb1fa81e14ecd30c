"""What commands print: tables, and the stages of long work."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from coco.plumbing.progress import reporting

if TYPE_CHECKING:
    import pandas as pd

# Corpus text must not steer the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def show(frame: pd.DataFrame) -> None:
    """Print left-aligned columns, with numbers to two places. A row is one line, however long."""
    from rich.cells import cell_len, set_cell_size

    rows = [list(frame.columns), *frame.astype(object).where(frame.notna(), "").itertuples(index=False)]
    cells = [
        [f"{v:.2f}" if isinstance(v, float) else str(v).translate(_CONTROLS) for v in row] for row in rows
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(set_cell_size, row, widths)).rstrip())


def stages_shown() -> AbstractContextManager[None]:
    """In a file or a pipe, where no progress bar is drawn, print a line as each stage begins."""
    seen: set[str] = set()

    def announce(label: str, done: int, total: int | None) -> None:
        if label not in seen:
            seen.add(label)
            print(f"{label}...", file=sys.stderr, flush=True)

    return nullcontext() if sys.stderr.isatty() else reporting(announce)
