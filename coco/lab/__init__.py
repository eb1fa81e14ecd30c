"""What the notebooks share. Importing it sets their style for tables and figures."""

import os

from coco.lab.exercises import check, fingerprint
from coco.lab.experiments import by_seed, glimpse, materials, ranges, read, spread, summary
from coco.lab.figures import COLOURS, PAPER, bars, beside, panels, set_style, with_range

__all__ = [
    "COLOURS",
    "PAPER",
    "SMALL",
    "bars",
    "beside",
    "by_seed",
    "check",
    "fingerprint",
    "glimpse",
    "materials",
    "panels",
    "ranges",
    "read",
    "spread",
    "summary",
    "with_range",
]

SMALL = os.environ.get("COCO_SMALL") == "1"  # whether notebooks start in their quick setting

set_style()
