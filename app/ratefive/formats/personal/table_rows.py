"""Any table of films, from a site that we know or a person's own spreadsheet, read as drafts."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import Hints, Question, UnreadableRow
from ratefive.formats.cells import parse_number
from ratefive.formats.personal.columns import rating_column, tops_of, year_column, year_in
from ratefive.formats.personal.drafts import Draft
from ratefive.formats.personal.headers import IMDB_ID, MAY_HOLD_IMDB_ID
from ratefive.formats.personal.kinds import Statuses, is_episode, is_other_type, kind_named_by
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.sources import ANY_TABLE, DraftList, source_of
from ratefive.formats.tables import Row

_DATE = (
    "Watched date|Date watched|Watched on|Watched at|Last watched|Date seen|Date read|Date rated"
    "|Rated at|End date|Date|Datum|Timestamp|Start time|Event Utc Ts|Created|Watched"
)
_PERSON = "Profile name|Profile|User id|User|User name|Person|Member|Reviewer|Rater|Rated by"
_EVERYONE = "all"
_MOST_PEOPLE = 50
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|average):?", re.IGNORECASE)
_IMDB_ID_WITHIN = re.compile(r"\btt\d{7,9}\b")
_ZERO = re.compile(r"(?:0(?:[.,]0*)?(?:\s*/\s*\d+|%)?)?")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)]) +")
_TOO_FEW_CELLS = "It has fewer cells than the header; see if a separator is missing or is another."


class TableReader:
    """Settles what each column holds when it is made, asking if need be."""

    def __init__(self, table: Table, titles: str, hints: Hints, noun: str) -> None:
        self.table, self.noun = table, noun
        self.source = source = source_of(table.layout) or ANY_TABLE
        self.title, self.imdb_id, self.tmdb_id = map(
            table.column, (titles, IMDB_ID, source.tmdb_id)
        )
        self.type = table.column("Title type|Media type|Type")
        self.dates, self.links = table.columns(_DATE), table.columns(MAY_HOLD_IMDB_ID)
        # Beside titles, "movieId" may be anyone's numbering.
        self.movielens_id = table.column(source.movielens_id + ("" if self.title else "|Movie id"))
        self.person = table.column(_PERSON + ("" if self.title.lower() == "name" else "|Name"))
        self.whose = self._whose(hints)
        self.statuses = Statuses(table, source, hints)
        taken = [self.title, "Original title", self.imdb_id, self.tmdb_id, self.movielens_id]
        taken += [self.person, self.statuses.column]
        self.year = year_column(table, table.keys(*taken), may_guess=source is ANY_TABLE)
        taken += [self.year, *self.dates]
        self.rating = table.column(source.rating or rating_column(table, table.keys(*taken), hints))
        lists_books = self.title in ("Book", "Books") or table.columns("ISBN|ISBN13|ISBN/UID")
        self.is_foreign = {"book" if lists_books else source.noun, noun} == {"book", "film"}

    def read(self) -> DraftList:
        source, file_name = self.source, self.table.layout.file_name
        named = kind_named_by(file_name) if source.name_tells_kind else None
        is_likes = (source.name, file_name) == ("Letterboxd", "films.csv")
        return DraftList(
            replace(source, tops=tops_of(self.rating)) if source is ANY_TABLE else source,
            (draft for row in self.table.rows() for draft in self._drafts(row)),
            Kind.SEEN if is_likes else named or source.unrated,
        )

    def _whose(self, hints: Hints) -> str:
        if not self.person or "person" in hints:
            return _folded(hints["person"]) if self.person else _EVERYONE
        people = {_folded(name): name for name in self.table.distinct(self.person)}
        if len(people) > _MOST_PEOPLE:
            raise BadInputError(
                f"{self.table.layout.file_name} lists many people, going by its column "
                f"“{self.person}”; keep one person's rows, or remove that column if all are yours."
            )
        choices = people | {_EVERYONE: "All of them are me"}
        question = Question("person", "This file lists several people. Which are you?", choices)
        return question.answer(hints) if len(people) > 1 else _EVERYONE

    def _drafts(self, row: Row | UnreadableRow) -> Iterator[Draft | UnreadableRow]:
        """One for each thing that the row says, as a film can be both seen and wanted."""
        if isinstance(row, UnreadableRow):
            yield row
        elif self.whose in (_EVERYONE, _folded(row.text(self.person))):
            draft = self._draft(row)
            if fault := self._fault(row, draft):
                yield UnreadableRow(row.line, draft.title, fault)
            elif not draft.is_film:
                yield replace(draft, kind=self.statuses.known(row) or Kind.SEEN, tmdb_id="")
            elif not _fits(row, self.source.left_out):
                is_rated = not _ZERO.fullmatch(draft.rating)
                if is_rated:
                    yield draft
                for kind in self.statuses.kinds(row, is_rated=is_rated):
                    rating = "" if is_rated or kind is Kind.WATCHLIST else draft.rating
                    yield replace(draft, kind=kind, rating=rating)

    def _draft(self, row: Row) -> Draft:
        source, title, year = self.source, row.text(self.title), year_in(row, self.year)
        linked = next(iter(_IMDB_ID_WITHIN.findall(" ".join(map(row.text, self.links)))), "")
        has_tmdb_id = not source.has_tmdb_id or _fits(row, source.has_tmdb_id)
        return Draft(
            row.line,
            _BULLET.sub("", title) if len(row.layout.columns) == 1 else title,
            other_title=row.text("Original title"),
            year=year,
            imdb_id=row.text(self.imdb_id) or linked,
            tmdb_id=row.text(self.tmdb_id) if has_tmdb_id else "",
            movielens_id=row.text(self.movielens_id).replace(linked, ""),
            rating=self._rating(row),
            date=next(filter(None, map(row.text, self.dates)), ""),
            is_film=not (
                self.is_foreign
                or is_other_type(row.text(self.type), self.noun)
                or _fits(row, source.not_films)
                or (self.noun == "film" and not year and is_episode(_folded(title)))
            ),
        )

    def _rating(self, row: Row) -> str:
        if self.source.thumbs and (thumbs := row.text("Thumbs Value")):
            with suppress(ValueError):
                thumbs = self.source.thumbs.get(parse_number(_folded(thumbs)), "")
            return thumbs or row.text(self.rating)
        # A file made for Letterboxd may have `Rating10` beside `Rating`, and fill either.
        out_of_ten = self.rating and row.text("Rating10") and f"{row.text('Rating10')}/10"
        return row.text(self.rating) or out_of_ten

    def _fault(self, row: Row, draft: Draft) -> str | None:
        if re.match(r"\d{4}", row.text(self.year)) or draft.imdb_id:  # so no cell has shifted
            return None
        if self.source is ANY_TABLE and _SUMMARY.fullmatch(draft.title):
            return "It sums up the rows above it."
        last_needed = max(row.layout.position(each) or 0 for each in (self.title, self.rating))
        return _TOO_FEW_CELLS if len(row.cells) <= last_needed else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _fits(row: Row, patterns: Mapping[str, str]) -> bool:
    return any(
        re.search(pattern, _folded(row.text(column))) for column, pattern in patterns.items()
    )
