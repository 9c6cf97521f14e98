"""Connections to a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, ExceptionContext, Table, create_engine, event, text
from sqlalchemy.exc import DatabaseError, OperationalError

from ratefive.errors import StorageError
from ratefive.store.column_types import to_json
from ratefive.store.files import locked

BUSY_TIMEOUT_MS = 30_000
# Outlasts any page's reading. Waiting for a job's would hold up every writer.
SCRUB_TIMEOUT_MS = 2_000
LOG_BYTES_KEPT = 32_000_000  # the write-ahead log grows behind a long read, and is then cut back


class Sqlite:
    def __init__(self, url: URL, write_lock: Path) -> None:
        self._write_lock = write_lock
        # While this exists the site lives elsewhere, and a rating stored here would be lost.
        self.moved_mark = Path(f"{url.database}.moved")
        self._check_not_moved()
        self.engine = create_engine(
            url,
            hide_parameters=True,  # errors are logged, and parameters are people's data
            json_serializer=to_json,
            pool_use_lifo=True,  # each connection has a cache of its own, so use few
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "handle_error", _explain_failure)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._turn_to_write(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        with self._turn_to_write(), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Alembic alters a table by copying and dropping it, and the drop would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.commit()
            finally:
                connection.invalidate()  # nobody else may get it with foreign keys off

    def scrub(self) -> None:
        """Empty the write-ahead log, in which deleted rows would linger."""
        with self._turn_to_write(), self.engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {SCRUB_TIMEOUT_MS}")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        # SQLite's own waiting is polling, in which a bulk load starves visitors. A file lock
        # wakes the next writer at once.
        with locked(self._write_lock):
            self._check_not_moved()
            yield

    def _check_not_moved(self) -> None:
        if self.moved_mark.exists():
            raise StorageError(
                "This site has moved to PostgreSQL; set RATEFIVE_DATABASE_URL and start it again, "
                f"or delete {self.moved_mark} to go back to what it held before the move."
            )


def last_id(connection: Connection, table: Table) -> int:
    """The highest id ever given, also if its row is gone. 0 where SQLite doesn't remember."""
    query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
    return connection.scalar(query, {"name": table.name}) or 0


def set_last_id(connection: Connection, table: Table, last: int) -> None:
    if table.dialect_options["sqlite"]["autoincrement"]:
        values = {"name": table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)


def _explain_failure(context: ExceptionContext) -> None:
    """A full disk or a damaged file is for the admin to mend; a broken constraint is our fault."""
    if type(context.sqlalchemy_exception) in (OperationalError, DatabaseError):
        raise StorageError.caused_by(context.original_exception)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES_KEPT}")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # what a visitor erases is overwritten
