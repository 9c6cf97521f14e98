"""The one import that a link keeps, with one row for each film."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ratefive.domain.connections import Account, Link
from ratefive.domain.dedupe import subject
from ratefive.domain.entries import Kind
from ratefive.domain.films import outside_ids
from ratefive.domain.imports import Finding, ImportedRow, Outcome
from ratefive.domain.linked_rows import (
    Statement,
    is_in,
    replacement,
    says_less,
    statement_on,
    strongest,
)
from ratefive.domain.personal import PersonalRow
from ratefive.services.connections import library
from ratefive.services.connections.identifying import ids_of
from ratefive.services.connections.mirroring import Copies
from ratefive.services.connections.writing import FILMS_PER_TRANSACTION, writing_for
from ratefive.services.imports import importing
from ratefive.services.imports.applying import apply
from ratefive.services.matching.matcher import match
from ratefive.services.site import Site
from ratefive.store import connections, imports
from ratefive.store.database import in_batches

# A server that has lost its history unmarks more films between two syncs than people do.
MOST_UNMARKED = 50
FEW_UNMARKED = 3  # so few are believed even if they are most of the link's rows

_Changes = dict[int, Statement | None]  # by row id; None removes the row


@dataclass(frozen=True)
class Taken:
    kinds: Counter[Kind]  # of what the account says now, once for each film
    held_back: int = 0  # films that are no longer marked there, and stay marked here


@dataclass(frozen=True)
class LinkedImport:
    site: Site
    link: Link
    id: int

    @classmethod
    def of(cls, site: Site, link: Link, account: Account, server_id: str = "") -> "LinkedImport":
        """An account that is linked again takes up its old import. Another one gets its own."""
        fingerprint = fingerprint_of(link, account, server_id)
        with site.database.reading() as connection:
            import_id = imports.with_fingerprint(connection, link.visitor, fingerprint)
        if import_id is None or import_id != link.import_id:
            with writing_for(site, link) as connection:
                import_id = imports.with_fingerprint(connection, link.visitor, fingerprint)
                if import_id is None:
                    importing.check_room(connection, link.visitor, 0)
                    name = f"{link.service.title()}: {account.name}"[: importing.LONGEST_TEXT]
                    *_, import_id = imports.begin(
                        connection, link.visitor, name, fingerprint, "film"
                    )
                connections.put_import(connection, link.id, import_id)
        return cls(site, replace(link, import_id=import_id), import_id)

    def take_library(self, copies: Copies) -> Taken:
        """A film that has left the server keeps its row."""
        rows = self._rows()
        kinds, new = Counter[Kind](), []
        changes: _Changes = {}
        on_server = {each.item_id for own in copies.values() for each in own}
        by_film = dict(_rows_by_film(rows, copies))
        kept = {row.id for row in rows if row.finding.settled}
        kept.update(row.id for row in by_film.values() if row)
        # Any other row whose item is still there is about a copy that is now another film's.
        unmarked: _Changes = {
            row.id: None for row in rows if row.id not in kept and row.item_id in on_server
        }
        for film_id, row in by_film.items():
            stated = filter(None, (statement_on(each, self._source) for each in copies[film_id]))
            now = strongest(replace(each, said=self._fitted(each.said)) for each in stated)
            kinds.update([now.said.kind] if now else [])
            if row is None:
                new += [(now, Finding(Outcome.ADDED, film_id))] if now else []
                continue
            was = Statement(row.said, row.item_id)
            can_correct = row.item_id in on_server
            if now and (news := replacement(was, now, can_correct=can_correct)):
                (unmarked if says_less(news, was) else changes)[row.id] = news
            elif not now and can_correct:
                unmarked[row.id] = None
        is_believable = len(unmarked) <= min(MOST_UNMARKED, max(FEW_UNMARKED, len(rows) // 2))
        self._change(changes | unmarked if is_believable else changes)
        self._add(new, after=rows)
        return Taken(kinds, held_back=0 if is_believable else len(unmarked))

    def take_diary(self, diary: Sequence[PersonalRow]) -> Taken:
        """An entry that has left the feed keeps its row. One in an uploaded export is skipped."""
        latest = [Statement(self._fitted(entry)) for entry in diary]  # one for each film
        exported = self._exported_since(min((e.date for e in diary if e.date), default=None))
        rows = self._rows()
        by_subject = {subject(row.said): row for row in rows}
        changes: _Changes = {}
        new = []
        for now in (each for each in latest if not is_in(exported, each.said)):
            if (row := by_subject.get(subject(now.said))) is None:
                new.append(now)
            elif news := replacement(Statement(row.said), now, can_correct=False):
                changes[row.id] = news
        self._change(changes)
        self._add(list(zip(new, self._findings(new), strict=True)), after=rows)
        return Taken(Counter(each.said.kind for each in latest))

    @property
    def _source(self) -> str:
        return self.link.service.title()

    def _fitted(self, said: PersonalRow) -> PersonalRow:
        return importing.fit_to_keep(said, self._source)

    def _rows(self) -> list[ImportedRow]:
        with self.site.database.reading() as connection:
            return imports.rows_of(connection, self.id)

    def _exported_since(self, date: datetime | None) -> list[PersonalRow]:
        if date is None:
            return []
        with self.site.database.reading() as connection:
            rows = imports.uploaded_rows(connection, self.link.visitor, self._source, date)
        return [row.said for row in rows]

    def _findings(self, new: Sequence[Statement]) -> list[Finding]:
        if not (said := [each.said for each in new]):
            return []  # and the catalogue's titles need no index
        matches = match(library.as_seen_by(self.site, self.link.visitor), said)
        with self.site.database.reading() as connection:
            return importing.findings(connection, self.link.visitor, said, matches)

    def _add(self, new: Sequence[tuple[Statement, Finding]], after: Sequence[ImportedRow]) -> None:
        first = max((row.said.position for row in after), default=0) + 1
        for batch in in_batches(list(enumerate(new, first)), FILMS_PER_TRANSACTION):
            values = [
                (replace(each.said, position=position), finding, each.item_id)
                for position, (each, finding) in batch
            ]
            with writing_for(self.site, self.link) as connection:
                importing.check_room(connection, self.link.visitor, len(batch), new_imports=0)
                rows = imports.append(connection, self.id, values)
                apply(connection, ((row, row.finding) for row in rows if row.finding.film_id))

    def _change(self, changes: _Changes) -> None:
        for row_ids in in_batches(list(changes), FILMS_PER_TRANSACTION):
            with writing_for(self.site, self.link) as connection:
                rows = imports.rows_among(connection, row_ids)  # one may have been settled since
                restated = [_restated(row, news) for row in rows if (news := changes[row.id])]
                imports.restate(connection, restated)
                apply(connection, ((row, row.finding) for row in restated))
                imports.remove_rows(connection, [row for row in rows if not changes[row.id]])


def fingerprint_of(link: Link, account: Account, server_id: str) -> str:
    return hashlib.sha256(f"{link.service} {server_id} {account.id}".encode()).hexdigest()


def _rows_by_film(
    rows: Sequence[ImportedRow], copies: Copies
) -> Iterator[tuple[int, ImportedRow | None]]:
    """A row is found by its ids too, as its member may have said that it means another film."""
    by_film = {row.finding.film_id: row for row in rows if not row.finding.settled}
    others = (row for row in rows if row.finding.settled or row.finding.film_id not in copies)
    by_id = {outside_ids(row.said)[0]: row for row in others}
    for film_id, own in copies.items():
        named = (by_id[each] for copy in own for each in ids_of(copy) if each in by_id)
        yield film_id, by_film.get(film_id) or next(named, None)


def _restated(row: ImportedRow, news: Statement) -> ImportedRow:
    arrived_at = row.imported_at if news.said == row.said else datetime.now(UTC)
    return replace(row, said=news.said, item_id=news.item_id, imported_at=arrived_at)
