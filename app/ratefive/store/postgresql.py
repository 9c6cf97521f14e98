"""Connections to a PostgreSQL server, which several app servers may share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import URL, Connection, ExceptionContext, Table, create_engine, event, text
from sqlalchemy.exc import OperationalError

from ratefive.domain.errors import StorageError
from ratefive.store.column_types import to_json

SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")

WRITE_LOCK = int.from_bytes(b"ratefive")  # any number that all our processes agree on
TURN_TIMEOUT_MS = 30_000

# A server that has vanished is an error within seconds. The URL's query can override these.
CONNECTION_DEFAULTS = {
    "application_name": "ratefive",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
# Nor may an app server that has vanished keep its turn to write for the system's two hours.
SESSION_SETTINGS = """
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
# SQLSTATEs that the admin can mend: a read-only server, no right, a table in the way or gone.
ADMIN_FAULTS = ("25006", "42501", "42P07", "42P01")


class Postgresql:
    def __init__(self, url: URL) -> None:
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**CONNECTION_DEFAULTS, **url.query}),
            hide_parameters=True,
            json_serializer=to_json,
            pool_pre_ping=True,  # after a restart, dead connections are replaced unnoticed
            # Whatever the server's default: a writer must see all that was written while it waited.
            isolation_level="READ COMMITTED",
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "handle_error", _explain_failure)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            yield connection.execution_options(
                isolation_level="REPEATABLE READ", postgresql_readonly=True
            )

    def writing(self) -> AbstractContextManager[Connection]:
        return self._turn_to_write(TURN_TIMEOUT_MS)

    @contextmanager
    def writing_unsynced(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if not connection.exec_driver_sql(
                f"SELECT pg_try_advisory_xact_lock({WRITE_LOCK}), "
                "set_config('synchronous_commit', 'off', true)"
            ).scalar():
                raise BlockingIOError("Another writer has its turn.")
            yield connection

    def changing_schema(self) -> AbstractContextManager[Connection]:
        return self._turn_to_write(timeout_ms=0)  # another server's migration may take any time

    @contextmanager
    def _turn_to_write(self, timeout_ms: int) -> Iterator[Connection]:
        """Services read and then write, and ids give the order of entries: one writer at a time."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql(
                f"SET LOCAL lock_timeout = {timeout_ms}; SELECT pg_advisory_xact_lock({WRITE_LOCK})"
            )
            yield connection


def serves(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def last_id(connection: Connection, table: Table) -> int:
    """The highest id ever given, also if its row is gone."""
    query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
    return connection.scalar(query, {"name": table.name}) or 0


def set_last_id(connection: Connection, table: Table, last: int) -> None:
    query = text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)")
    connection.execute(query, {"name": table.name, "last": last})


def _explain_failure(context: ExceptionContext) -> None:
    if context.is_pre_ping:
        return  # the pool connects again
    error = context.original_exception
    if (
        context.is_disconnect
        or isinstance(context.sqlalchemy_exception, OperationalError)
        or getattr(error, "sqlstate", None) in ADMIN_FAULTS
        or (context.connection is None and context.sqlalchemy_exception)  # a bad option in the URL
    ):
        raise StorageError.caused_by(error)


def _configure(connection: Any, _record: object) -> None:
    if connection.info.parameter_status("server_encoding") != "UTF8":
        connection.close()
        raise StorageError(
            "The database can't hold every title and name; create it with ENCODING 'UTF8'."
        )
    connection.prepare_threshold = None  # the rollback that ends each reading would discard them
    connection.execute(SESSION_SETTINGS)
    connection.commit()
