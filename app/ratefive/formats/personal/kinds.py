"""What a row is about, where a file says so only in words."""

import re

from ratefive.entries import Kind
from ratefive.personal import Question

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
    r"|game|spiel$|jeu|gioco|juego|jogo",
    re.IGNORECASE,
)


def kind_named_by(file_name: str) -> Kind | None:
    if _WANTED.search(file_name):
        return Kind.WATCHLIST
    return Kind.SEEN if _WATCHED.search(file_name) else None


def is_film_type(title_type: str) -> bool:
    return not _NOT_A_FILM.search(title_type)
