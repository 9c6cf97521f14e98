"""Charts: plain Plotly figures that `static/js/charts.js` draws in the page's own colours."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import distribution
from typing import Any

from flask import Blueprint, Response, g, send_file, url_for

blueprint = Blueprint("charts", __name__)

_PLOTLY = distribution("plotly")
_A_YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Chart:
    title: str
    takeaway: str  # one line, computed from the data; it is also what a screen reader gets
    traces: Sequence[dict[str, Any]]
    layout: dict[str, Any] = field(default_factory=dict)


def label(text: str) -> str:
    """Plotly reads tags in its texts, so any that comes from data goes through here."""
    return html.escape(text, quote=False)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": label(title)}, **settings}


@blueprint.app_template_global()
def plotly_address() -> str:
    g.has_charts = True  # Plotly needs inline styles, which only such a page allows
    return url_for("charts.plotly_script", v=_PLOTLY.version)


@blueprint.get("/plotly.js")
def plotly_script() -> Response:
    path = _PLOTLY.locate_file("plotly/package_data/plotly.min.js")
    return send_file(str(path), max_age=_A_YEAR)
