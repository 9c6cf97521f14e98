"""A personal file: what one person has said about films elsewhere, or takes away from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.profiles import NOBODY, Profile

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 100_000_000
MOST_ROWS = 100_000
# Our own export holds several imports, and what was said on the site as well.
MOST_EXPORT_BYTES = MOST_UNPACKED_BYTES
MOST_EXPORT_ROWS = 250_000

Hints = Mapping[str, str]  # the choice that answers each question, by the question's name


def most_bytes_for(data: bytes) -> int:
    """Of all the files that we read, only our own export is a JSON object."""
    is_export = data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return MOST_EXPORT_BYTES if is_export else MOST_BYTES


@dataclass(frozen=True)
class PersonalRow:
    """What the person said about one film."""

    position: int  # its line in a table, or its place in a list, from 1
    title: str  # empty if the file gives only an id
    kind: Kind
    stars: float | None = None  # in half steps, and only for a rating
    year: int | None = None
    other_title: str | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    movielens_id: int | None = None
    date: datetime | None = None  # in UTC
    is_film: bool = True  # false for a series, an episode or a game
    source: str | None = None  # where it first came from, which only our own export records
    ruled_out: tuple[str, ...] = ()  # films that the person said this row is not

    @property
    def label(self) -> str:
        """What to call the row, even if it has no title."""
        return self.title or self.imdb_id or f"id {self.movielens_id or self.tmdb_id}"


@dataclass(frozen=True)
class UnreadableRow:
    position: int
    title: str  # may be empty
    reason: str  # a whole sentence


@dataclass(frozen=True)
class PersonalFile:
    source: str  # as people call it: "Letterboxd"
    rows: list[PersonalRow]  # each film once for each kind; our own export's are as it has them
    unreadable: list[UnreadableRow]
    profile: Profile = NOBODY
    age_limit: int | None = None


@dataclass(frozen=True)
class Question:
    name: str  # the key in `Hints`, and the command's option; "status:on hold" is of one word
    text: str
    choices: Mapping[str, str]  # what each choice means, by its value

    def answer(self, hints: Hints) -> str:
        """The choice that was made. Without one, the question is raised."""
        if hints.get(self.name) not in self.choices:
            raise AmbiguousFileError(self)
        return hints[self.name]


class AmbiguousFileError(BadInputError):
    """The file can be read in several ways, and only its owner knows which is right."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question
