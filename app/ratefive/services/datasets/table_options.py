"""The options that describe someone's own tables, for the command line and the admin page alike."""

import re
from collections.abc import Mapping
from pathlib import Path

from ratefive.domain.errors import BadInputError
from ratefive.formats.cells import parse_number
from ratefive.formats.records import TablePair
from ratefive.services.jobs.options import Option

_SCALE = re.compile(r"(-?\d{1,6}(?:[.,]\d+)?) *(?:[-–]|to|\.\.) *(-?\d{1,6}(?:[.,]\d+)?)")
_NOUN = re.compile(r"[^\W\d_](?:[^\W\d_]|[ -]){1,23}")


OPTIONS = (
    Option("noun", "One item is a", "What pages call an item, such as book.", "film"),
    Option("scale", "Scale", "The lowest and highest rating, such as 1-5."),
    Option("person_column", "Person", "The ratings' column of people.", "user_id"),
    Option("item_column", "Item", "The ratings' column of item ids.", "item_id"),
    Option("rating_column", "Rating", "The ratings' column of ratings.", "rating"),
    Option("time_column", "Time", "The ratings' column of Unix seconds, if any."),
    Option("id_column", "Id", "The items' column that the ratings refer to.", "id"),
    Option("title_column", "Title", "The items' column of titles.", "title"),
    Option("year_column", "Year", "The items' column of years or dates, if any."),
    Option("genres_column", "Genres", "The items' column of genres, if any."),
    Option("creator_column", "Creator", "The items' column of authors or directors, if any."),
    Option("summary_column", "Summary", "The items' column of summaries, if any."),
)


def parse_pair(items: Path, texts: Mapping[str, str | None]) -> TablePair:
    given = {each.name: each.text_in(texts) for each in OPTIONS}
    noun, scale = _parse_noun(given.pop("noun")), _parse_scale(given.pop("scale"))
    pair = TablePair(items, noun, scale, **{name: text for name, text in given.items() if text})
    if len({pair.person_column, pair.item_column, pair.rating_column}) < 3:
        raise BadInputError("The person, the item and the rating each need a column of their own.")
    return pair


def _parse_noun(text: str) -> str:
    if not _NOUN.fullmatch(text):
        raise BadInputError("The noun must be 2 to 24 letters that name one item, such as book.")
    return "film" if text.lower() == "movie" else text.lower()


def _parse_scale(text: str) -> tuple[float, float]:
    if found := _SCALE.fullmatch(text):
        lowest, highest = map(parse_number, found.groups())
        if lowest < highest:
            return lowest, highest
    raise BadInputError("Give the scale as its lowest and highest rating, such as 1-5 or 0.5-10.")
