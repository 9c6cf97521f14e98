"""Charts: plain Plotly figures that `static/js/charts.js` draws in the page's own colours."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import distribution
from typing import Any

from flask import Blueprint, Response, g, send_file, url_for

blueprint = Blueprint("charts", __name__)

Trace = dict[str, Any]

# The script puts the page's own colours in place of these.
ACCENT, INK, PAPER, FAINT, PLAIN = (
    f"var(--{name})" for name in ("accent", "ink", "paper", "faint", "plain")
)
ROW_HEIGHT, FRAME_HEIGHT = 26, 90  # pixels

_PLOTLY = distribution("plotly")
_A_YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Chart:
    title: str
    takeaway: str  # one line, computed from the data; it is also what a screen reader gets
    traces: Sequence[Trace]
    layout: dict[str, Any] = field(default_factory=dict)


def label(text: str) -> str:
    """Plotly reads tags in its texts, so any that comes from data goes through here."""
    return html.escape(text, quote=False)


def labels(texts: Iterable[str]) -> list[str]:
    return [label(text) for text in texts]


def rounded(values: Iterable[float], digits: int = 3) -> list[float]:
    return [round(float(value), digits) for value in values]


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": label(title)}, **settings}


def in_rows(count: int, **layout: Any) -> dict[str, Any]:
    """The layout for names down the side, the first at the top. A phone has room for those."""
    names = {"type": "category", "autorange": "reversed", "dtick": 1, "ticksuffix": " "}
    return {"height": FRAME_HEIGHT + ROW_HEIGHT * count, "yaxis": names, **layout}


def bars(names: Iterable[str], values: Iterable[float], **trace: Any) -> Trace:
    """For a layout `in_rows`."""
    hover = {"hovertemplate": "%{y}: %{x}<extra></extra>"}
    shape = {"type": "bar", "orientation": "h", "y": labels(names), "x": rounded(values)}
    return shape | hover | trace


def dots(names: Iterable[str], values: Iterable[float], **trace: Any) -> Trace:
    """For a layout `in_rows`, where the axis doesn't start at zero."""
    hover = {"hovertemplate": "%{y}: %{x}<extra></extra>"}
    shape = {"mode": "markers", "y": labels(names), "x": rounded(values, 4), "marker": {"size": 11}}
    return shape | hover | trace


def heat_map(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[float | None]],
    **trace: Any,
) -> Trace:
    """Coloured outwards from zero, for a layout `in_rows`."""
    return {
        "type": "heatmap",
        "y": labels(rows),
        "x": labels(columns),
        "z": [[each and round(each, 2) for each in row] for row in cells],
        "zmid": 0,
        "xgap": 1,
        "ygap": 1,
        "colorbar": {"thickness": 8, "outlinewidth": 0},
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: %{z}<extra></extra>",
    } | trace


@blueprint.app_template_global()
def plotly_address() -> str:
    g.has_charts = True  # Plotly needs inline styles, which only such a page allows
    return url_for("charts.plotly_script", v=_PLOTLY.version)


@blueprint.get("/plotly.js")
def plotly_script() -> Response:
    path = _PLOTLY.locate_file("plotly/package_data/plotly.min.js")
    return send_file(str(path), max_age=_A_YEAR)
