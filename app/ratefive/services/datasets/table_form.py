"""The options that describe someone's own tables, for the command line and the admin page alike.

The admin's form is kept, files and all, until a load succeeds: many mistakes, such as a wrong
column name, show only when the job reads the files.
"""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ratefive.domain.errors import BadInputError
from ratefive.formats.cells import parse_number
from ratefive.formats.records import TablePair
from ratefive.services.datasets import uploads
from ratefive.services.jobs.options import Option
from ratefive.services.site import Site
from ratefive.store.files import replace_text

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
TABLES = ("ratings", "items")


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


@dataclass(frozen=True)
class KeptForm:
    texts: dict[str, str]  # by option
    files: dict[str, Path]  # by table


def read(site: Site) -> KeptForm:
    texts = _folder(site) / "texts.json"
    files = {table: file for table in TABLES for file in _folder(site).glob(f"{table}/*")}
    return KeptForm(json.loads(texts.read_bytes()) if texts.exists() else {}, files)


def keep_texts(site: Site, texts: Mapping[str, str]) -> None:
    _folder(site).mkdir(exist_ok=True)
    typed = {each.name: texts[each.name] for each in OPTIONS if each.name in texts}
    replace_text(_folder(site) / "texts.json", json.dumps(typed))


def keep_file(site: Site, table: str, name: str, stream: IO[bytes]) -> None:
    with uploads.saved(site, {name: stream}) as whole:
        shutil.rmtree(_folder(site) / table, ignore_errors=True)
        _folder(site).mkdir(exist_ok=True)
        whole.rename(_folder(site) / table)


def clear(site: Site) -> None:
    shutil.rmtree(_folder(site), ignore_errors=True)


def _folder(site: Site) -> Path:
    return site.settings.home / "table-draft"
