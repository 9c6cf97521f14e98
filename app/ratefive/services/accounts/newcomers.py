"""How many guests one client can bring, and how much it can import, counted across all workers.

Nothing that is stored is ever evicted: past a limit, only what is new is refused.
"""

import math
from datetime import UTC, datetime, timedelta

from ratefive.domain.errors import TooManyAttemptsError
from ratefive.services.accounts.accounts import stored_id
from ratefive.services.site import RequestSite
from ratefive.store import attempts, visitors
from ratefive.store.database import Connection

GUESTS_AN_HOUR = 60  # five full movie nights behind one address
IMPORTED_ROWS_A_DAY = 250_000  # more than one visitor can keep
ROWS_COUNTED_AS_ONE = 1_000
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def count_if_stored(site: RequestSite, visitor: str, client: str) -> None:
    """Call before what may store a guest for the first time. The same transaction counts them."""
    if not site.settings.rate_limits or stored_id(site, visitor) is not None:
        return

    def count(connection: Connection) -> None:
        if visitors.find(connection, visitor) is None:
            return
        if attempts.take(connection, f"guest from {client}", GUESTS_AN_HOUR, HOUR) is None:
            raise TooManyAttemptsError(
                "Too many new guests came from your address; sign in, or try again in an hour."
            )
        site.database.before_commit = None

    site.database.before_commit = count


def count_import(connection: Connection, visitor: str, client: str, row_count: int) -> None:
    """Today's newcomers are counted apart, so that a burst of them takes nothing from the rest."""
    since = visitors.created_at(connection, visitor)
    who = "regulars" if since and datetime.now(UTC) - since > DAY else "newcomers"
    counter, limit = f"import by {who} from {client}", IMPORTED_ROWS_A_DAY // ROWS_COUNTED_AS_ONE
    for _ in range(math.ceil(row_count / ROWS_COUNTED_AS_ONE)):
        if attempts.take(connection, counter, limit, DAY) is None:
            raise TooManyAttemptsError(
                f"One address can import {IMPORTED_ROWS_A_DAY:,} rows a day; try again tomorrow."
            )
