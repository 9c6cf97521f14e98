"""What a row is about, where a file says so only in words: in its name, a type or a status."""

import re

from ratefive.domain.entries import Kind
from ratefive.domain.personal import Hints, Question
from ratefive.formats.personal.drafts import BLANKS
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.sources import SiteFormat
from ratefive.formats.tables import Row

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
_STATUS = "status"
_CHOICES = {"seen": "I know it already", "watchlist": "It is for later", "skip": "Leave these out"}
_MOST_QUESTIONS = 8  # beyond this, one answer is asked for all the words that we don't know
_LONGEST_WORD = 60
_NO = re.compile(
    r"no?|nope|nein|non|never|false|0|[-–—☐❌]|\[ ?\]|not yet.*"
    r"|(?:un|not |never )(?:seen|watched|read|viewed|started)(?: it)?(?: yet)?"
)
_PLANNED = re.compile(
    r"(?!.*(?:\bnot\b|never|n['’]t)).*(?:(?:watch|wish) ?list|\bto[ -]?(?:watch|see|read|do)\b"
    r"|\blater$).*"
    r"|(?:plan|queue|want|wish|pending|backlog|upcoming|someday|maybe|soon|next|interested).*"
)
_DONE = re.compile(r"(?:re-?)?watched|seen(?: it)?|viewed|read|done|completed?|finished")
_YES = re.compile(r"y|yes|yep|ja|oui|s[ií]|true|x|\[x\]|[✓✔✅☑]\W?|[1-9]x?")
_DATE = re.compile(r".*\d\d.*")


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


class Statuses:
    """A table's column that says whether each film has been watched."""

    def __init__(self, table: Table, source: SiteFormat, hints: Hints) -> None:
        self.column, self._ticks, self._hints = table.column(source.status), source.ticks, hints
        # Under "Seen" a tick or a date is an answer. Under "Status" it could mean anything.
        self._is_yes_or_no = self.column not in ("Status", "Watchlist", "Exclusive Shelf")
        self._asked: set[str] = set()
        words = [value.lower() for value in table.sample(self.column)]
        # In a column of ticks a blank means "not yet"; in one of dates it may be a lost date.
        if self._is_yes_or_no:
            is_ticked = bool(self.column) and not any(map(_DATE.fullmatch, words))
        else:
            is_ticked = bool(words) and all(map(_DONE.fullmatch, words))
        self._blank = Kind.WATCHLIST if is_ticked else None

    def kinds(self, row: Row, *, is_rated: bool) -> list[Kind | None]:
        """What the row says apart from its rating. None leaves that to the rest of the file."""
        word = _word(row, self.column)
        if self._ticks:
            cells = ((_word(row, column), kind) for column, kind in self._ticks.items())
            return [kind for cell, kind in cells if cell and not _NO.fullmatch(cell)]
        if is_rated:
            return [Kind.WATCHLIST] if _PLANNED.fullmatch(word) else []
        if (kind := self.known(row)) or not word:
            return [kind]
        answer = self._ask(word, row.text(self.column)[:_LONGEST_WORD])
        return [] if answer == "skip" else [Kind(answer)]

    def known(self, row: Row) -> Kind | None:
        if not (word := _word(row, self.column)):
            return self._blank
        if _NO.fullmatch(word) or _PLANNED.fullmatch(word):
            return Kind.WATCHLIST
        is_yes = self._is_yes_or_no and (_YES.fullmatch(word) or _DATE.fullmatch(word))
        return Kind.SEEN if is_yes or _DONE.fullmatch(word) else None

    def _ask(self, word: str, written: str) -> str:
        self._asked.add(word)
        name, text = f"{_STATUS}:{word}", f"What does “{written}” mean under “{self.column}”?"
        is_for_the_rest = _STATUS in self._hints or len(self._asked) > _MOST_QUESTIONS
        if is_for_the_rest and name not in self._hints:
            name, text = _STATUS, f"What do the remaining words under “{self.column}” mean?"
        return Question(name, text, _CHOICES).answer(self._hints)


def _word(row: Row, column: str) -> str:
    word = " ".join(row.text(column)[:_LONGEST_WORD].lower().split())
    return "" if word in BLANKS and not _NO.fullmatch(word) else word
