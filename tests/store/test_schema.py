import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from ratefive.domain.errors import RateFiveError
from ratefive.store.tables import metadata


def test_the_migrations_build_the_declared_tables(empty_site):
    with empty_site.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_commit_is_on_disk_and_foreign_keys_hold(empty_site):
    with empty_site.database.writing() as connection:
        pragmas = ("journal_mode", "synchronous", "fullfsync", "foreign_keys")
        assert [connection.scalar(text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1, 1]


def test_a_database_from_a_newer_version_is_refused_untouched(camps_home, site_at):
    path = camps_home / "ratefive.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()

    with pytest.raises(RateFiveError, match="newer version"):
        site_at(camps_home)
    assert path.read_bytes() == before


def test_only_the_owner_can_read_the_data_folder_and_its_key(empty_site):
    home = empty_site.settings.home
    assert home.stat().st_mode & 0o077 == 0
    assert (home / "secret-key").stat().st_mode & 0o077 == 0
