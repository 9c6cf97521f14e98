"""A table's column that says whether each film has been watched."""

import re

from ratefive.domain.entries import Kind
from ratefive.domain.personal import Hints, Question
from ratefive.formats.personal.drafts import BLANKS
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.sources import Source
from ratefive.formats.tables import Row

_QUESTION = "status"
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


class Statuses:
    def __init__(self, table: Table, source: Source, hints: Hints) -> None:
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
        name, text = f"{_QUESTION}:{word}", f"What does “{written}” mean under “{self.column}”?"
        is_for_the_rest = _QUESTION in self._hints or len(self._asked) > _MOST_QUESTIONS
        if is_for_the_rest and name not in self._hints:
            name, text = _QUESTION, f"What do the remaining words under “{self.column}” mean?"
        return Question(name, text, _CHOICES).answer(self._hints)


def _word(row: Row, column: str) -> str:
    word = " ".join(row.text(column)[:_LONGEST_WORD].lower().split())
    return "" if word in BLANKS and not _NO.fullmatch(word) else word
