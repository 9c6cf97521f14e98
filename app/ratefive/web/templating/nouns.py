"""What this site calls its items: `{{ noun }}` is "film", or "book" where it recommends books."""

from collections.abc import Callable

from flask import Flask
from werkzeug.local import LocalProxy

from ratefive.domain.wording import Wording, plural, with_article, wording_for
from ratefive.services.catalogue.films import subject
from ratefive.web.context import site


class _Word:
    """Looked up when it is used. A `LocalProxy` would pass for a `str`, which breaks Jinja's ~."""

    def __init__(self, look_up: Callable[[], str]) -> None:
        self._look_up = look_up

    def __str__(self) -> str:
        return self._look_up()

    def __eq__(self, other: object) -> bool:
        return str(self) == other


def install(app: Flask) -> None:
    # Globals rather than context, because imported macros see no context.
    app.jinja_env.globals.update(
        {each.__name__: _Word(each) for each in (noun, nouns, a_noun)},
        wording=LocalProxy(wording),
        is_movielens=LocalProxy(is_movielens),
    )


def noun() -> str:
    return subject(site()).noun


def nouns() -> str:
    return plural(noun())


def a_noun() -> str:
    return with_article(noun())


def wording() -> Wording:
    return wording_for(noun())


def is_movielens() -> bool:
    return subject(site()).is_movielens


def worded(text: str, **values: str) -> str:
    """Fills in `{nouns}`, `{seen}` and the other words of a `Wording`."""
    return text.format(nouns=nouns(), **vars(wording()), **values)
