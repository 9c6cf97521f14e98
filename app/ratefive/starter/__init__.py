"""The data that a new site starts with. README.md beside this file gives its terms and credit."""

import json
import lzma
from pathlib import Path

from ratefive.domain.films import Facts

NAME = "MovieLens latest-small (2016)"
RATINGS_ARCHIVE = Path(__file__).with_name("ml-latest-small-2016.zip")
FACTS_FILE = Path(__file__).with_name("wikidata-facts.json.xz")


def read_facts() -> dict[str, Facts]:
    """What Wikidata says about each film, by IMDb id ("tt0133093")."""
    films = json.loads(lzma.decompress(FACTS_FILE.read_bytes()))
    return {imdb_id: Facts.from_json(fields) for imdb_id, fields in films.items()}
