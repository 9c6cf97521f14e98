"""The kinds of transaction, which promise the same on SQLite and on PostgreSQL."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError

from ratefive.domain.errors import BadInputError, StorageError
from ratefive.store import postgresql
from ratefive.store.postgresql import Postgresql
from ratefive.store.sqlite import Sqlite

__all__ = ["Connection", "Database", "RequestDatabase", "in_batches"]

T = TypeVar("T")

# Far below every database's limit on values in one statement, and a few milliseconds to write.
BATCH_SIZE = 2_000


class Database:
    def __init__(self, home: Path, url: str | None) -> None:
        self.backend = _backend(home, url)
        self.engine = self.backend.engine

    @property
    def is_local(self) -> bool:
        """Whether reading never waits for a network."""
        return isinstance(self.backend, Sqlite)

    def exists(self) -> bool:
        """False only for a SQLite file that isn't there. A missing PostgreSQL one is an error."""
        return not isinstance(self.backend, Sqlite) or self.backend.file.exists()

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view, which neither waits for writers nor holds them up."""
        return self.backend.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that is on disk when the block ends. Keep it short: writers take turns."""
        return self.backend.writing()

    def try_writing(self, write: Callable[[Connection], None]) -> None:
        """For what may be lost. It waits neither for other writers nor for the disk.

        Nothing is written while another writer has its turn or the disk is full, and a power cut
        may undo it. A request's own reads don't see it.
        """
        with suppress(OSError, StorageError), self.backend.writing_unsynced() as connection:
            write(connection)

    def changing_schema(self) -> AbstractContextManager[Connection]:
        return self.backend.changing_schema()

    def check_in_place(self) -> None:
        """Raise if the database was deleted or replaced. On PostgreSQL, any query says so."""
        if isinstance(self.backend, Sqlite):
            self.backend.check_in_place()

    def scrub(self) -> None:
        """Leave no trace of deleted rows. Only a PostgreSQL server's admin can do that there."""
        if isinstance(self.backend, Sqlite):
            self.backend.scrub()

    def close(self) -> None:
        self.engine.dispose()


class RequestDatabase(Database):
    """The database for one request, whose reads share a transaction until it writes."""

    def __init__(self, database: Database) -> None:
        self.backend, self.engine = database.backend, database.engine
        self.results: dict[Hashable, Any] = {}  # worked out from the shared transaction
        self.before_commit: Callable[[Connection], None] | None = None  # may refuse, by raising
        self._thread: int | None = threading.get_ident()
        self._shared: Connection | None = None
        self._opened, self._readers = ExitStack(), 0

    @property
    def is_shared(self) -> bool:
        """False in a thread that the request started, and once the request has ended."""
        return self._thread == threading.get_ident()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._sharing() if self.is_shared else super().reading()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        self.release()  # or writers that wait for their turn could hold every connection
        with super().writing() as connection:
            yield connection
            if self.before_commit:
                self.before_commit(connection)
        self.release()

    def release(self) -> None:
        """Call before any long wait. The next read sees all that has been written by then."""
        self._shared = None
        self.results.clear()
        if not self._readers:
            with suppress(StorageError):  # what was read holds, even if the server has gone since
                self._opened.close()

    def end(self) -> None:
        self._thread = None
        self.release()

    @contextmanager
    def _sharing(self) -> Iterator[Connection]:
        self._shared = self._shared or self._opened.enter_context(super().reading())
        self._readers += 1
        try:
            yield self._shared
        except BaseException:
            self._shared = None  # PostgreSQL refuses every query after one that failed
            raise
        finally:
            self._readers -= 1


def _backend(home: Path, text: str | None) -> Sqlite | Postgresql:
    """No message quotes the URL, or an error about it: it may hold a password."""
    try:
        url = make_url(text) if text else URL.create("sqlite", database=str(home / "ratefive.db"))
    except (ArgumentError, ValueError):
        raise _unusable() from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:") and not url.host:
        return Sqlite(url, write_lock=home / "write.lock")
    # After a second @, part of the password would be taken for the host, and be quoted as such.
    if url.drivername in postgresql.SCHEMES and str(text).count("@") <= 1:
        return Postgresql(url)
    raise _unusable()


def _unusable() -> BadInputError:
    return BadInputError(
        "A database's URL, as in RATEFIVE_DATABASE_URL, must be sqlite:///PATH or "
        "postgresql://USER:PASSWORD@HOST/NAME, with any other @ written as %40."
    )


def in_batches(values: Sequence[T], size: int = BATCH_SIZE) -> Iterator[Sequence[T]]:
    for start in range(0, len(values), size):
        yield values[start : start + size]
