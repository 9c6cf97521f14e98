"""Finds a table's header and its column of titles, or sees that the file is only a list."""

import io
import re
from dataclasses import replace
from itertools import islice

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import Hints, Question
from ratefive.formats.personal.columns import names_ratings
from ratefive.formats.personal.sources import source_of
from ratefive.formats.tables import Layout, possible_layouts

# Each has the likeliest name first.
_TITLE = (
    "Title|Film title|Movie title|Film name|Movie name|Title name|Film|Movie|Book|Titles|Films"
    "|Movies|Books|Name|Title (Year)|Titel|Titre|Título|Titulo|Titolo|Original title"
)
IMDB_ID = "IMDb id|Const|tconst"
MAY_HOLD_IMDB_ID = "IMDb|IMDb URL|IMDb link|id|Movie id|URL|Link"
_NAMES_FILMS = f"{_TITLE}|{IMDB_ID}|TMDB id|TMDB|MovieLens id|Movie id"
_QUESTION = "titles"
_WHOLE_LINES = "lines"
_NO_SEPARATOR = "\x1f"  # so that a comma in a list stays in its title
_SAMPLED_LINES = 50
_LAST_LINE_OF_A_HEADING = 5  # further down a list, "Film" is a title
_SEPARATED = re.compile(r"[;\t|]|,\S|, [\d.]+(?:,|$)")  # unlike "Paris, Texas"
_NOT_A_TITLE = re.compile(r"[\0-\x08]|^<(?:[?!]|html)|^\{|^.{1000}")  # binary, markup or JSON
_NUMBER = re.compile(r"[\d.,]+")


def find_header(data: bytes, file_name: str, hints: Hints) -> tuple[Layout, str]:
    """With the names that the column of titles may have."""
    layouts = list(possible_layouts(data, file_name))
    tables = [each for each in layouts if _width(each) > 1]
    chosen = hints.get(_QUESTION)
    if chosen == _WHOLE_LINES:
        return _list(layouts)
    if chosen and (layout := next((each for each in tables if each.has(chosen)), None)):
        return layout, chosen
    for is_header in (source_of, _has_ratings, _names_films):
        if layout := next(filter(is_header, tables), None):
            return layout, _TITLE
    text = replace(layouts[0], header_line=0).skip_header(io.BytesIO(data))
    lines = list(filter(None, map(str.strip, islice(text, _SAMPLED_LINES))))
    if not any(map(_NOT_A_TITLE.search, lines)):
        if 2 * sum(bool(_SEPARATED.search(line)) for line in lines) <= len(lines):
            return _list(layouts)
        if not tables:  # one column, saved with empty ones beside it
            return _list(layouts, max(layouts, key=lambda each: len(each.names)).separator)
        if worded := [each for each in tables if not any(map(_NUMBER.fullmatch, each.names))]:
            layout = max(worded, key=_width)
            return layout, _ask(layout, hints)
    raise BadInputError(
        f"{file_name} has no header line that names a column of titles; "
        "add one such as Title,Year,Rating, or give the file with your ratings."
    )


def _list(layouts: list[Layout], separator: str = _NO_SEPARATOR) -> tuple[Layout, str]:
    headings = (each for each in layouts[:_LAST_LINE_OF_A_HEADING] if _width(each) == 1)
    bare = replace(layouts[0], header_line=0, columns=("title",), names=("Title",))
    return replace(next(filter(_names_films, headings), bare), separator=separator), _TITLE


def _ask(layout: Layout, hints: Hints) -> str:
    choices = {key: layout.describe(key) for key in layout.columns if key}
    choices[_WHOLE_LINES] = "None: each whole line is one title"
    return Question(_QUESTION, "Which column has the titles?", choices).answer(hints)


def _width(layout: Layout) -> int:
    return sum(map(bool, layout.columns))


def _names_films(layout: Layout, names: str = _NAMES_FILMS) -> bool:
    return any(map(layout.has, names.split("|")))


def _has_ratings(layout: Layout) -> bool:
    return _names_films(layout, f"{_NAMES_FILMS}|{MAY_HOLD_IMDB_ID}") and names_ratings(layout)
