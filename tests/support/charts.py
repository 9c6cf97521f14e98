"""The charts that a page sends."""

import html
import json
import re

_FIGURE = re.compile(
    r'<figure class="chart">.*?<h\d>(.*?)</h\d><p class="muted">(.*?)</p>'
    r".*?data-figure='(.*?)'",
    re.DOTALL,
)


def charts_on(response):
    """By title: each one's takeaway, and its traces."""
    assert response.status_code == 200
    return {
        html.unescape(title): (html.unescape(takeaway), json.loads(figure)["data"])
        for title, takeaway, figure in _FIGURE.findall(response.text)
    }
