"""Runs chosen tests from the other folders a second time, on PostgreSQL."""

from contextlib import ExitStack, closing
from functools import cache

import pytest

from ratefive.store.database import Database
from ratefive.store.moving import copy_database
from tests.postgres.server import running_postgres

# Between them, these run the queries of every module in the store.
ON_BOTH = (
    "enriching/test_adding_films.py",
    "enriching/test_fetching_descriptions.py",
    "services/test_accounts.py",
    "services/test_entries.py",
    "services/test_exporting.py",
    "services/test_importing.py",
    "services/test_load.py",
    "services/test_merging_a_guest.py",
    "services/test_movie_night.py",
    "services/test_unmatched_rows.py",
    "store/test_transactions.py",
    "web/test_admin_visitors.py",
    "web/test_export_pages.py",
    "web/test_my_ratings.py",
    "web/test_wrong_input_to_pages.py",
)


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    chosen = test.path.as_posix().endswith(ON_BOTH) and not test.get_closest_marker("sqlite")
    if chosen and "database_for" in metafunc.fixturenames:
        metafunc.parametrize("database_for", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_for(postgres):
    """Gives a data folder its own database, with whatever its SQLite file held."""

    @cache
    def url_for(home):
        url = loans.enter_context(postgres.lending_database())
        if (home / "ratefive.db").exists():
            with closing(Database(home, None)) as old, closing(Database(home, url)) as new:
                copy_database(old, new, lambda _share: None)
            (home / "ratefive.db").unlink()
        return url

    with ExitStack() as loans:
        yield url_for


@pytest.fixture
def database_for(request):
    """The `database_url` with which to open a data folder."""
    if getattr(request, "param", "sqlite") == "postgresql":
        return request.getfixturevalue("postgres_for")
    return lambda _home: None
