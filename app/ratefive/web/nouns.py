"""What this site calls its items: `{{ noun }}` is "film", or "book" where it recommends books."""

from flask import Flask, g
from werkzeug.local import LocalProxy

from ratefive.services.catalogue.films import item_noun
from ratefive.web.context import site


def install(app: Flask) -> None:
    # Globals rather than context, because imported macros see no context.
    app.jinja_env.globals.update(noun=LocalProxy(noun), nouns=LocalProxy(nouns))


def noun() -> str:
    if "noun" not in g:
        g.noun = item_noun(site())
    return str(g.noun)


def nouns() -> str:
    return f"{noun()}s"
