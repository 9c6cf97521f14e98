"""The model-labelled films. README.md beside this file explains their fields and grades."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

LABELS_FOLDER = Path(__file__).with_name("labels")

# MovieLens's names, so that added films mix with its own. IMAX is a screen, not a genre.
Genre = Literal[
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama",
    "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller",
    "War", "Western",
]  # fmt: skip

# Single plain words, because visitors read them and search by them.
Mood = Literal[
    "funny", "satirical", "quirky", "light", "cosy", "uplifting", "magical", "romantic",
    "moving", "melancholic", "slow", "cerebral", "surreal", "twisty", "tense", "scary", "dark",
    "gritty", "violent", "exciting", "epic", "stylish",
]  # fmt: skip

# The names of macros in templates/covers/motifs.html.
Motif = Literal[
    "planet", "grid", "eclipse", "orbits", "rocket", "saucer", "circuit", "drips", "woods", "eye",
    "doorway", "spiral", "keyhole", "contours", "graves", "clock", "shards", "blinds", "lamp",
    "skyline", "getaway", "aces", "lineup", "target", "slashes", "blast", "searchlights",
    "poppies", "peaks", "sail", "compass", "mesa", "castle", "crescent", "balloons", "rainbow",
    "kite", "fishes", "village", "voyage", "toast", "confetti", "disguise", "banter", "deckchair",
    "keys", "record", "hearts", "bloom", "umbrella", "sunset", "road", "window", "stairs", "tree",
    "aperture", "halftone",
]  # fmt: skip

Text = Annotated[str, Field(min_length=1)]
Degree = Annotated[int, Field(ge=1, le=3)]  # a touch, clearly, above all
Grade = Annotated[int, Field(ge=1, le=9)]
TitleAndYear = Annotated[str, Field(pattern=r"^.+ \(\d{4}\)$")]


class FilmLabel(BaseModel):
    """What a language model knows of one film. Whatever is unknown is left out, never guessed."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    title: Text
    year: int = Field(ge=1888, le=2100)
    added: bool = False  # the starter's MovieLens catalogue lacks it
    other_titles: tuple[Text, ...] = ()
    imdb_id: str | None = Field(default=None, pattern=r"^tt\d{7,8}$")
    tmdb_id: int | None = Field(default=None, gt=0)
    directors: tuple[Text, ...] = ()
    leads: tuple[Text, ...] = Field(default=(), max_length=3)  # in billing order
    runtime: int | None = Field(default=None, gt=0, le=1000)  # minutes, as shown in cinemas
    language: Text | None = None  # the main one, named in English
    country: Text | None = None
    genres: tuple[Genre, ...] = ()  # left out where the starter has them
    min_age: int | None = Field(default=None, ge=0, le=18)  # the youngest that it suits
    series: Text | None = None
    series_place: int | None = Field(default=None, ge=1)  # in order of release
    premise: Text | None = None
    keywords: tuple[Text, ...] = ()
    moods: dict[Mood, Degree] = Field(default_factory=dict)
    motif: Motif | None = None
    # How many of today's viewers have seen it, since all-time fame never picks a recent film.
    # Each step about doubles the audience: 9 is Parasite, 6 Casablanca, 3 Dangal.
    seen: Grade | None = None
    # How well those who saw it think of it: 9 is The Godfather, 5 Jurassic World, 1 Cats.
    regard: Grade | None = None
    # Only for added films: it places them among films that have ratings.
    fans_love: tuple[TitleAndYear, ...] = Field(default=(), max_length=5)

    @model_validator(mode="after")
    def _place_needs_series(self) -> Self:
        if self.series_place and not self.series:
            raise ValueError("a place in a series needs the series' name")
        return self


def read_labels(folder: Path = LABELS_FOLDER) -> list[FilmLabel]:
    """Every labelled film, oldest first."""
    return [
        FilmLabel.model_validate_json(line)
        for path in sorted(folder.glob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]


@cache
def digest() -> str:
    """Changes whenever a label is added or mended."""
    files = sorted(LABELS_FOLDER.glob("*.jsonl"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
