"""An import as it is kept: every row of the file, and what became of it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ratefive.domain.entries import Entry
from ratefive.domain.personal import PersonalRow, UnreadableRow


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    KNOWN = "known"  # the visitor had said the same already
    OVERRULED = "overruled"  # what they had said is newer, or says more
    REMOVED = "removed"  # by the visitor, on this site
    DOUBTFUL = "doubtful"
    TOO_NEW = "too new"
    NOT_IN_CATALOGUE = "not in the catalogue"
    NOT_A_FILM = "not a film"


MATCHED = (Outcome.ADDED, Outcome.UPDATED, Outcome.KNOWN, Outcome.OVERRULED, Outcome.REMOVED)
WAITING = (Outcome.DOUBTFUL, Outcome.TOO_NEW, Outcome.NOT_IN_CATALOGUE)  # for a later catalogue
UNMATCHED = (*WAITING, Outcome.NOT_A_FILM)


@dataclass(frozen=True)
class Import:
    id: int
    file_name: str
    imported_at: datetime
    counts: dict[Outcome, int]
    unreadable: list[UnreadableRow]  # the first few
    unreadable_count: int
    is_linked: bool = False  # a linked account keeps it up to date

    def count(self, *outcomes: Outcome) -> int:
        return sum(self.counts.get(outcome, 0) for outcome in outcomes)


@dataclass(frozen=True)
class Finding:
    """Which film a row means, or why that isn't known."""

    outcome: Outcome
    film_id: int | None = None
    candidates: tuple[int, ...] = ()
    settled: bool = False  # the visitor chose one of the candidates, or ruled them all out

    @property
    def ruled_out(self) -> tuple[int, ...]:
        return self.candidates if self.settled and self.film_id is None else ()


@dataclass(frozen=True)
class ImportedRow:
    id: int
    import_id: int
    visitor_id: int
    imported_at: datetime  # for a linked account's row, when it came or last changed
    said: PersonalRow
    finding: Finding
    item_id: str | None = None  # the copy on a media server that it is about

    def as_entry(self, film_id: int) -> Entry:
        said = self.said
        source = said.source or ""
        return Entry(
            self.id, film_id, said.kind, said.stars, said.date, self.imported_at, source, self.id
        )
