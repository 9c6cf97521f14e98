"""Importing a personal file, and undoing that. Each is one transaction."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ratefive.domain.dedupe import subject
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.imports import Finding, Import, Outcome
from ratefive.domain.personal import Hints, PersonalFile, PersonalRow
from ratefive.domain.profiles import Profile
from ratefive.formats.personal import read_personal_file
from ratefive.services.accounts import newcomers
from ratefive.services.catalogue.films import item_noun
from ratefive.services.imports.applying import apply, finding_from
from ratefive.services.matching.matcher import Match, match
from ratefive.services.site import Site
from ratefive.store import imports, profiles, visitors
from ratefive.store.database import Connection

# For one visitor. Two of the largest files, or a keen viewer's export every month for years.
MOST_ROWS_KEPT = 200_000
MOST_IMPORTS = 100
MOST_RULED_OUT = 20  # for one row
LONGEST_TEXT = 300  # no film has a longer title


@dataclass(frozen=True)
class Imported:
    record: Import
    is_repeat: bool  # the latest import was of the same file, so nothing has changed


def import_file(
    site: Site, visitor: str, data: bytes, file_name: str, hints: Hints, client: str = "local"
) -> Imported:
    """Raises `AmbiguousFileError`, having stored nothing, until `hints` answers its questions."""
    noun = item_noun(site)
    file = read_personal_file(data, file_name, hints, noun)
    if not file.rows:
        cause = "".join(f" Row {row.position}: {row.reason}" for row in file.unreadable[:1])
        raise BadInputError(f"There is nothing to import in this file.{cause}")
    fingerprint = _fingerprint(file)
    file = _fit_file(file)
    matches = match(site, file.rows)
    with site.database.writing() as connection:
        visitors.tighten_age_limit(connection, visitor, file.age_limit)
        if earlier := imports.latest_if_same(connection, visitor, fingerprint):
            return Imported(own_import(connection, visitor, earlier), is_repeat=True)
        check_room(connection, visitor, len(file.rows))
        if site.settings.rate_limits:
            newcomers.count_import(connection, visitor, client, len(file.rows))
        rows = imports.add(
            connection,
            visitor,
            file,
            findings(connection, visitor, file.rows, matches),
            file_name=file_name[-LONGEST_TEXT:],
            fingerprint=fingerprint,
            item_noun=noun,
        )
        apply(connection, ((row, row.finding) for row in rows if row.finding.film_id))
        import_id = rows[0].import_id
        if file.profile and not profiles.of(connection, visitor):
            profiles.put(connection, visitor, _fit_profile(file.profile), import_id)
        return Imported(own_import(connection, visitor, import_id), is_repeat=False)


def undo(site: Site, visitor: str, import_id: int) -> Import:
    """Leaves things as if the file had never been imported. Later answers and files stay.

    So does an age limit that it brought: only the visitor lifts that.
    """
    with site.database.writing() as connection:
        undone = own_import(connection, visitor, import_id)
        if undone.is_linked:
            raise BadInputError(
                "A linked account would bring this import straight back. "
                "Unlink the account, which can take its films away too."
            )
        imports.remove(connection, import_id)
    return undone


def history(site: Site, visitor: str) -> list[Import]:
    """The latest first."""
    with site.database.reading() as connection:
        return list(imports.of_visitor(connection, visitor).values())


def own_import(connection: Connection, visitor: str, import_id: int) -> Import:
    if found := imports.of_visitor(connection, visitor).get(import_id):
        return found
    raise NotFoundError("You have no such import; it may have been undone.")


def findings(
    connection: Connection, visitor: str, rows: Sequence[PersonalRow], matches: Sequence[Match]
) -> list[Finding]:
    choices = {subject(row.said): row.finding for row in imports.settled_rows(connection, visitor)}
    return [
        finding_from(found, choices.get(subject(row)) if choices else None)
        for row, found in zip(rows, matches, strict=True)
    ]


def _fingerprint(file: PersonalFile) -> str:
    """Of what the rows say, so that it survives saving again and changes with the scale."""
    said = sorted(repr(vars(row) | {"position": None}) for row in file.rows)
    return hashlib.sha256("".join(said).encode()).hexdigest()


def fit_to_keep(row: PersonalRow, source: str) -> PersonalRow:
    return replace(
        row,
        title=row.title[:LONGEST_TEXT],
        other_title=row.other_title and row.other_title[:LONGEST_TEXT],
        source=(row.source or source)[:LONGEST_TEXT],
        ruled_out=tuple(each[:LONGEST_TEXT] for each in row.ruled_out[:MOST_RULED_OUT]),
        date=row.date if row.date and row.date <= datetime.now(UTC) else None,  # or it is a slip
    )


def _fit_file(file: PersonalFile) -> PersonalFile:
    rows = [fit_to_keep(row, file.source) for row in file.rows]
    unreadable = [
        replace(row, title=row.title[:LONGEST_TEXT], reason=row.reason[:LONGEST_TEXT])
        for row in file.unreadable
    ]
    return replace(file, rows=rows, unreadable=unreadable)


def _fit_profile(profile: Profile) -> Profile:
    gender, occupation = (
        each and each[:LONGEST_TEXT] for each in (profile.gender, profile.occupation)
    )
    return Profile(profile.age, gender, occupation)


def check_room(connection: Connection, visitor: str, row_count: int, new_imports: int = 1) -> None:
    kept = imports.of_visitor(connection, visitor).values()
    rows_kept = sum(each.count(*Outcome) for each in kept)
    # A first file always fits, so that the export of a full account can be brought elsewhere.
    has_too_many_rows = rows_kept and rows_kept + row_count > MOST_ROWS_KEPT
    if len(kept) + new_imports > MOST_IMPORTS or has_too_many_rows:
        raise BadInputError(
            f"One person can keep {MOST_IMPORTS} imports, with {MOST_ROWS_KEPT:,} rows in all. "
            "Undo an old import to make room; whatever a later file also says will stay."
        )
