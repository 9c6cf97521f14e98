"""What a row is about, where a file says so only in words."""

import re

from ratefive.domain.entries import Kind
from ratefive.domain.personal import Question

KIND_QUESTION = Question(
    "kind",
    "This file has no ratings. What are the titles in it?",
    {
        Kind.SEEN.value: "Titles that I know already",
        Kind.WATCHLIST.value: "Titles for later",
    },
)

_WANTED = re.compile(r"watch.?list|wish.?list|(?:to|un|not|never).?(?:watch|see)", re.IGNORECASE)
_WATCHED = re.compile(r"watched|seen|history|diary|check.?ins", re.IGNORECASE)
# IMDb writes the type in the account's language: English, French, German, Hindi, Italian,
# Portuguese or Spanish.
_NOT_A_FILM = re.compile(
    r"s[eé]rie|[eé]pis[oó]d|folge|season|show|podcast|^tv$|सीरीज|एपिसोड"
    r"|game|spiel$|jeu|gioco|juego|jogo|\bbook$|manga|^comic$",
    re.IGNORECASE,
)
# As Netflix names them: "Harbour: Season 2: Low Tide". "Star Wars: Episode 1" is a film.
_EPISODE = re.compile(
    r": (?:(?:season|series|staffel|saison|temporada|stagione|seizoen|part|parte|teil|volume|book"
    r"|collection) \d+|limited series|mini-?s[eé]ries?): |:[^:]+: (?:episode|chapter) \w"
    r"|(?<!star wars): episode \d+$|\(episode \d+\)$",
    re.IGNORECASE,
)


def kind_named_by(file_name: str) -> Kind | None:
    if _WANTED.search(file_name):
        return Kind.WATCHLIST
    return Kind.SEEN if _WATCHED.search(file_name) else None


def is_other_type(title_type: str, noun: str) -> bool:
    """Whether a row's type is something else than what the site recommends."""
    is_the_site_s = noun != "film" and noun in title_type.lower()
    return bool(_NOT_A_FILM.search(title_type)) and not is_the_site_s


def is_episode(title: str) -> bool:
    return bool(_EPISODE.search(title))
