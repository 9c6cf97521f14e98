"""Brings a database to the schema that this version expects."""

from collections.abc import Callable

from sqlalchemy import Table, column, exists, inspect, select, table

from ratefive.domain.errors import NewerVersionError
from ratefive.resources import MIGRATIONS
from ratefive.store.database import Connection, Database

_VERSION = table("alembic_version", column("version_num"))


def revision_of(connection: Connection) -> str | None:
    """None for a database without tables."""
    if not inspect(connection).has_table(_VERSION.name):
        return None
    return connection.scalar(select(_VERSION))


def is_blank(database: Database) -> bool:
    if not database.exists():  # asking would create it
        return True
    with database.reading() as connection:
        return revision_of(connection) is None


def has_rows(database: Database, first_table: Table) -> bool:
    """Can be asked before migrating, of a table that the first schema has."""
    if is_blank(database):
        return False
    with database.reading() as connection:
        return bool(connection.scalar(select(exists().select_from(first_table))))


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def migrate(database: Database, back_up: Callable[[], object] | None = None) -> None:
    """Apply the missing migrations, all or none. Any number of processes may ask at once."""
    with database.reading() as connection:
        if not _is_behind(connection):
            return
    with database.changing_schema() as connection:
        migrate_within(connection, back_up)


def migrate_within(connection: Connection, back_up: Callable[[], object] | None = None) -> None:
    """As part of a `changing_schema` transaction."""
    if _is_behind(connection):  # or another process was quicker
        if back_up and revision_of(connection):
            back_up()  # writers are waiting, so it misses nothing
        upgrade(connection, "head")


def _is_behind(connection: Connection) -> bool:
    """Each migration's file is named after its revision, as in 0002_profiles.py."""
    known = [path.stem.partition("_")[0] for path in (MIGRATIONS / "versions").glob("*.py")]
    revision = revision_of(connection)
    if revision and revision not in known:
        raise NewerVersionError("The database")
    return revision != max(known)
