"""What pages repeat is made once: a page has dozens of links and covers, and most come again."""

from collections.abc import Callable, Hashable, MutableMapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from flask import Flask, g, request, url_for
from flask.templating import Environment
from markupsafe import Markup

from ratefive.services.catalogue.films import subject
from ratefive.services.enriching import preferences
from ratefive.web.context import site

MOST_KEPT = 5_000  # for each macro; that many covers take about 20 MB
MOST_ADDRESSES = 20_000


class FlatEnvironment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which it walks through at each include and import."""
        return {**self.globals, **(d or {})}


def install(app: Flask) -> None:
    app.jinja_env.globals.update(cached=cached, cached_for_page=cached_for_page, url_for=_url_for)


def cached(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """For a macro that is the same for every visitor. Its arguments must be hashable."""
    render = lru_cache(MOST_KEPT)(lambda _look, *arguments: macro(*arguments))
    return lambda *arguments: render(_look(), *arguments)


def cached_for_page(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    def render(**arguments: Hashable) -> Markup:
        made: dict[Hashable, Markup] = g.setdefault("fragments", {})
        if (key := (macro, *arguments.items())) not in made:
            made[key] = macro(**arguments)
        return made[key]

    return render


def _look() -> Hashable:
    """All that a cached macro may depend on, beside its arguments."""
    look: Hashable = g.get("look")
    if look is None:
        year = datetime.now(UTC).year  # for which films are new
        look = g.look = (
            request.script_root,
            subject(site()).noun,
            preferences.shows_posters(site()),
            year,
        )
    return look


def _url_for(endpoint: str, **values: Any) -> str:
    if values.keys() <= {"film_id", "filename"} and not endpoint.startswith("."):
        return _address(request.script_root, endpoint, **values)
    return url_for(endpoint, **values)


@lru_cache(MOST_ADDRESSES)
def _address(_root: str, endpoint: str, **values: Any) -> str:
    return url_for(endpoint, **values)
