"""What templates can call on: facts and figures in the words that pages use."""

from collections.abc import Sequence
from functools import cache
from urllib.parse import quote_plus

from flask import Flask, get_template_attribute
from markupsafe import Markup

from ratefive.domain.entries import HALF_STARS
from ratefive.domain.films import Film
from ratefive.domain.origins import main_language
from ratefive.domain.wording import stars_in_words
from ratefive.services.enriching import preferences
from ratefive.services.ratings.entries import RATINGS_FOR_PICKS
from ratefive.web import toasts
from ratefive.web.context import site
from ratefive.web.templating import covers


def install(app: Flask) -> None:
    filters = stars_in_words, duration, dollars, in_a_sentence, foreign_language, links_out
    for each in filters:
        app.add_template_filter(each)
    app.jinja_env.globals.update(
        cover_drawing=covers.drawing,
        star_buttons=star_buttons,
        shows_posters=lambda: preferences.shows_posters(site()),
        take_toast=toasts.take,
        RATINGS_FOR_PICKS=RATINGS_FOR_PICKS,
    )


@cache  # a page has dozens of these, in a few states
def star_buttons(given: float | None) -> Markup:
    return Markup(get_template_attribute("parts/stars.html", "buttons")(HALF_STARS, given))


def duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (rest, "min")) if count)


def dollars(amount: int) -> str:
    for size, word in ((10**9, "billion"), (10**6, "million")):
        if (rounded := float(f"{amount / size:.3g}")) >= 1:
            return f"${rounded:g} {word}"
    return f"${amount:,}"


def in_a_sentence(names: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def foreign_language(film: Film) -> str | None:
    language = main_language(film.facts)
    return None if language in (None, "English") else f"In {language}"


def links_out(film: Film) -> dict[str, str]:
    """By label. These are plain links: no other host hears of a visitor until they follow one."""
    named = f"{film.title} {film.year}" if film.year else film.title
    links = {
        "Trailer": f"https://www.youtube.com/results?search_query={quote_plus(named)}+trailer",
        # A web search, because streaming guides are by country and the visitor's is unknown.
        "Where to watch": f"https://duckduckgo.com/?q=where+to+watch+{quote_plus(named)}",
    }
    if film.imdb_id:
        links["IMDb"] = f"https://www.imdb.com/title/{film.imdb_id}/"
    if film.tmdb_id:
        links["TMDB"] = f"https://www.themoviedb.org/movie/{film.tmdb_id}"
    return links
