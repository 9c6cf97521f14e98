"""Connections to a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, ExceptionContext, Table, create_engine, event, text
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.pool import ConnectionPoolEntry

from ratefive.domain.errors import StorageError
from ratefive.store.column_types import to_json
from ratefive.store.files import locked, make_private

BUSY_TIMEOUT_MS = 30_000
# Outlasts any page's reading. Waiting for a job's would hold up every writer.
SCRUB_TIMEOUT_MS = 2_000
LOG_BYTES_KEPT = 32_000_000  # the write-ahead log grows behind a long read, and is then cut back
SYNC_EVERY_COMMIT = "PRAGMA synchronous = FULL"


class Sqlite:
    def __init__(self, url: URL, write_lock: Path) -> None:
        self._write_lock = write_lock
        self.file, self._log = Path(str(url.database)), Path(f"{url.database}-wal")
        self._inode: int | None = None  # of the file, once it has been opened
        # While this exists the site lives elsewhere, and a rating stored here would be lost.
        self.moved_mark = Path(f"{url.database}.moved")
        self._check_not_moved()
        self.engine = create_engine(
            url,
            hide_parameters=True,  # errors are logged, and parameters are people's data
            json_serializer=to_json,
            pool_use_lifo=True,  # each connection has a cache of its own, so use few
        )
        event.listen(self.engine, "do_connect", lambda *_: self._check_file())
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "connect", self._note_files)
        event.listen(self.engine, "handle_error", _explain_failure)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._turn_to_write(), self.engine.connect() as connection:
            self._check_files(connection)
            with connection.begin():
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
            self._check_files(connection)

    @contextmanager
    def writing_unsynced(self) -> Iterator[Connection]:
        with self._turn_to_write(wait=False), self.engine.connect() as connection:
            # Not through SQLAlchemy, which would count these as transactions of their own.
            driver = connection.connection.dbapi_connection
            assert isinstance(driver, sqlite3.Connection)
            driver.execute("PRAGMA synchronous = NORMAL")  # with a write-ahead log, still whole
            try:
                with connection.begin():
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
            finally:
                driver.execute(SYNC_EVERY_COMMIT)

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

    def check_in_place(self) -> None:
        with self.engine.connect() as connection:
            self._check_files(connection)

    def _note_files(self, connection: sqlite3.Connection, record: ConnectionPoolEntry) -> None:
        connection.execute("PRAGMA schema_version").close()  # the first read opens the log
        self._inode = self._inode or _inode_of(self.file)
        record.info["log_inode"] = _inode_of(self._log)
        for path in (self.file, self._log, Path(f"{self.file}-shm")):
            make_private(path)

    def _check_file(self) -> None:
        _check_same(self.file, self._inode)

    def _check_files(self, connection: Connection) -> None:
        """SQLite goes on committing to open files that are deleted, and all of that is lost."""
        self._check_file()
        _check_same(self._log, connection.info["log_inode"])

    @contextmanager
    def _turn_to_write(self, *, wait: bool = True) -> Iterator[None]:
        # SQLite's own waiting is polling, in which a bulk load starves visitors. A file lock
        # wakes the next writer at once.
        with locked(self._write_lock, wait=wait):
            self._check_not_moved()
            yield

    def _check_not_moved(self) -> None:
        if self.moved_mark.exists():
            raise StorageError(
                "This site has moved to PostgreSQL; set RATEFIVE_DATABASE_URL and start it again, "
                f"or delete {self.moved_mark} to go back to what it held before the move. "
                "If the move was cut off, delete that file and move again."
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


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _check_same(path: Path, inode: int | None) -> None:
    if inode and _inode_of(path) != inode:
        raise StorageError(
            f"{path} was deleted or replaced while in use; "
            "put it back and restart the site, or restore a backup into a new folder."
        )


def _explain_failure(context: ExceptionContext) -> None:
    """A full disk or a damaged file is for the admin to mend; a broken constraint is our fault."""
    if type(context.sqlalchemy_exception) in (OperationalError, DatabaseError):
        raise StorageError.caused_by(context.original_exception)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    connection.execute(SYNC_EVERY_COMMIT)
    connection.execute("PRAGMA fullfsync = ON")  # macOS's plain fsync stops at the drive's cache
    connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES_KEPT}")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # what a visitor erases is overwritten
