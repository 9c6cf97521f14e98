"""When each guest was last here, and deleting those who can no longer come back."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from ratefive.domain.errors import StorageError
from ratefive.services.site import Site
from ratefive.store import visits

PRECISION = timedelta(days=1)
LONGEST_ABSENCE = timedelta(days=397)  # 13 months at their longest; a cookie lasts 12


def note(site: Site, keys: Collection[str]) -> None:
    now = datetime.now(UTC)
    with suppress(StorageError):  # pages and lists can be read on a full disk
        with site.database.reading() as connection:
            is_due = visits.any_before(connection, keys, now - PRECISION)
        if is_due:
            with site.database.writing() as connection:
                visits.record(connection, keys, now)


def delete_absent_guests(site: Site) -> None:
    # The last visit may be later than recorded: by a day here, and by another in the cookie.
    cutoff = datetime.now(UTC) - LONGEST_ABSENCE - 2 * PRECISION
    with site.database.reading() as connection:
        absent = visits.guests_absent_since(connection, cutoff)
    for visitor_id in absent:
        with site.database.writing() as connection:  # one each, so that no rating waits long
            visits.delete_if_absent_since(connection, visitor_id, cutoff)
    if absent:
        site.database.scrub()
