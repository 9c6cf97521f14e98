"""The map of films, as a chart."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ratefive.domain.errors import BadInputError
from ratefive.services.exploring.film_map import Dot, MapView
from ratefive.web.charts import ACCENT, FAINT, INK, PAPER, Chart, Trace, label, labels, rounded
from ratefive.web.templating.nouns import nouns

COLOURS = 10  # as many as charts.css has
OTHER = "Other"
CLOSE_UP = 0.15  # how far the map reaches round a film that was searched for


def chart(view: MapView, genre: str) -> Chart:
    """With a `genre`, it alone is coloured."""
    if genre and genre not in view.purity:
        raise BadInputError(f"The map has no genre called {genre[:40]!r}.")
    marks = (
        _marks("You rated", view.own, -1, symbol="circle", size=13, color=INK),
        _marks("Your picks", view.picks, -2, symbol="star", size=22, color=ACCENT),
    )
    traces = [*_by_genre(view.landmarks, genre), *(each for each in marks if each["x"])]
    hidden = {"visible": False}
    layout: dict[str, Any] = {
        "xaxis": hidden,
        "yaxis": hidden,
        "dragmode": "pan",
        "height": None,  # the page's style sets it
        "legend": {"itemsizing": "constant", "font": {"size": 11}, "yanchor": "top", "y": 0},
    }
    if found := view.found:
        traces.append(_marks("Found", [found], -3, symbol="diamond", size=15, color=ACCENT))
        layout["xaxis"] = hidden | {"range": [found.x - CLOSE_UP, found.x + CLOSE_UP]}
        layout["yaxis"] = hidden | {"range": [found.y - CLOSE_UP, found.y + CLOSE_UP]}
    title = f"The {len(view.landmarks):,} best-known {nouns()}"
    return Chart(title, _takeaway(view, genre), traces, layout)


def _by_genre(dots: Sequence[Dot], genre: str) -> list[Trace]:
    """The commonest genres get colours, and a film with several takes that of the rarest."""
    counts = Counter(each for dot in dots for each in dot.genres)
    coloured = [genre] if genre else [name for name, _ in counts.most_common(COLOURS)]
    groups: dict[str, list[Dot]] = {name: [] for name in coloured}
    rest: list[Dot] = []
    for dot in dots:
        own = next((name for name in reversed(coloured) if name in dot.genres), None)
        (groups[own] if own else rest).append(dot)
    marker = {"size": 5.5, "opacity": 0.7}
    traces = [_trace(name, own, marker) for name, own in groups.items()]
    return [*traces, _trace(OTHER, rest, marker | {"color": FAINT})]


def _marks(name: str, dots: Sequence[Dot], rank: int, **marker: object) -> Trace:
    return _trace(name, dots, marker | {"line": {"width": 1.5, "color": PAPER}}) | {
        "meta": [rank] * len(dots)
    }


def _trace(name: str, dots: Sequence[Dot], marker: dict[str, Any]) -> Trace:
    return {
        "name": label(name),
        "mode": "markers",
        "x": rounded((dot.x for dot in dots), 4),
        "y": rounded((dot.y for dot in dots), 4),
        "text": labels(dot.title for dot in dots),
        "customdata": [dot.film_id for dot in dots],
        "meta": [dot.rank for dot in dots],  # the script labels the lowest ranks first
        "hovertemplate": "%{text}<extra></extra>",
        "marker": marker,
    }


def _takeaway(view: MapView, genre: str) -> str:
    if not view.purity:
        return f"The best known of them is {view.landmarks[0].title}."
    dots = view.landmarks
    usual = {name: sum(name in dot.genres for dot in dots) / len(dots) for name in view.purity}
    name = genre or max(usual, key=lambda each: view.purity[each] - usual[each])
    return (
        f"“{name}” {nouns()} {'' if genre else 'stick closest together: they '}are "
        f"{usual[name]:.0%} of the map. "
        f"Around any one of them, {view.purity[name]:.0%} are “{name}” too."
    )
