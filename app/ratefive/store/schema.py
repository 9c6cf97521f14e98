"""Brings a database to the schema that this version expects."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from ratefive.errors import RateFiveError
from ratefive.resources import MIGRATIONS
from ratefive.store.database import Database


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Apply the missing migrations, all or none. Any number of processes may ask at once."""
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    with database.reading() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    if revision == scripts.get_current_head():
        return
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise RateFiveError(
            "The database was written by a newer version of Rate Five; upgrade to open it."
        )
    with database.changing_schema() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
