"""Plotly figures on the page.

`st.plotly_chart` builds its WebGL canvas anew for every change, and ignores clicks while the lasso is chosen.
This draws in place, with the plotly.js that the plotly package ships.
"""

from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

_SCRIPT = (Path(__file__).parent / "chart.js").read_text(encoding="utf-8")


def events(key: str, revision: object) -> dict[str, Any]:
    """What the visitor did to a chart: `points` (the customdata chosen) and `window` (axis ranges)."""
    reported = st.session_state.get(f"chart-{key}", {}).get("events") or {}
    return reported if reported.get("revision") == str(hash(revision)) else {}


def chart(figure: Any, key: str, revision: object = None) -> None:
    """Draw a figure. With a `revision` it reports `events`, which last until the revision changes."""
    served = declare_component("plotly", path=Path(plotly.__file__).parent / "package_data")
    data = {
        "figure": figure.to_json(validate=False),
        "library": f"component/{served.name}/plotly.min.js?{plotly.__version__}",
        "interactive": revision is not None,
        "revision": str(hash(revision or key)),
    }
    mount = st.components.v2.component(
        "chart", html='<div class="chart">\n</div>', js=_SCRIPT, isolate_styles=False
    )
    mount(key=f"chart-{key}", data=data, on_events_change=lambda: None)
