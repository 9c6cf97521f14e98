"""Brings a database to the schema that this version expects."""

from collections.abc import Callable

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Table, exists, select

from ratefive.domain.errors import NewerVersionError
from ratefive.resources import MIGRATIONS
from ratefive.store.database import Connection, Database


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def revision_of(connection: Connection) -> str | None:
    """None for a database without tables."""
    return MigrationContext.configure(connection).get_current_revision()


def is_blank(database: Database) -> bool:
    if not database.exists():  # asking would create it
        return True
    with database.reading() as connection:
        return revision_of(connection) is None


def has_rows(database: Database, table: Table) -> bool:
    """Can be asked before migrating, of a table that the first schema has."""
    if is_blank(database):
        return False
    with database.reading() as connection:
        return bool(connection.scalar(select(exists().select_from(table))))


def upgrade(connection: Connection, revision: str) -> None:
    config = alembic_config()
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
    scripts = ScriptDirectory.from_config(alembic_config())
    revision = revision_of(connection)
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise NewerVersionError("The database")
    return revision != scripts.get_current_head()
