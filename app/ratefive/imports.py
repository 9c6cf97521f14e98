"""An import as it is kept: every row of the file, and what became of it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ratefive.entries import Kind
from ratefive.personal import PersonalRow, UnreadableRow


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

    def count(self, *outcomes: Outcome) -> int:
        return sum(self.counts.get(outcome, 0) for outcome in outcomes)


@dataclass(frozen=True)
class Finding:
    """Which film a row means, or why that isn't known."""

    outcome: Outcome
    film_id: int | None = None
    candidates: tuple[int, ...] = ()
    settled: bool = False  # the visitor chose one of the candidates, or ruled them all out


@dataclass(frozen=True)
class ImportedRow:
    id: int
    import_id: int
    visitor_id: int
    imported_at: datetime
    said: PersonalRow
    finding: Finding

    @property
    def claim(self) -> "Claim":
        return Claim(self.said.kind, self.said.stars, self.said.date, self.imported_at)


@dataclass(frozen=True)
class Claim:
    """An answer about one film, with all that is known about how recent it is."""

    kind: Kind
    stars: float | None
    date: datetime | None  # when it was given, which a file may not say
    arrived_at: datetime  # when this site heard of it
    given_here: bool = False
