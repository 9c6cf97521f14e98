"""Runs chosen tests from the other folders a second time, on PostgreSQL."""

from contextlib import ExitStack, closing
from functools import cache

import pytest

from ratefive.store.database import Database
from ratefive.store.moving import copy_database
from tests.postgres.server import running_postgres

# Beginnings of tests' ids. Between them, these run the queries of every module in the store.
ON_BOTH = (
    "tests/enriching/test_adding_films.py::test_an_added_film_is_marked_new",
    "tests/enriching/test_look_ups.py::test_searches_leave_the_site_only",
    "tests/enriching/test_fetching_descriptions.py::test_a_long_summary",
    "tests/library/test_private_films.py::test_who_sees_what",
    "tests/library/test_private_films.py::test_once_it_is_public",
    "tests/services/test_accounts.py",
    "tests/services/test_entries.py",
    "tests/services/test_importing.py",
    "tests/services/test_load.py::test_a_film_keeps_its_id",
    "tests/services/test_load.py::test_a_load_that_stops",
    "tests/services/test_merging_a_guest.py",
    "tests/services/test_movie_night.py",
    "tests/services/test_replacing_the_data_set.py::test_a_",
    "tests/services/test_unmatched_rows.py::test_everyones_rows_match",
    "tests/services/test_unmatched_rows.py::test_a_choice_can_be_taken_back",
    "tests/services/test_voting.py::test_a_",
    "tests/services/test_voting.py::test_not_tonight",
    "tests/store/test_transactions.py",
    "tests/syncing/test_what_flows_in.py::test_a_film_keeps_one_row",
    "tests/syncing/test_what_flows_in.py::test_a_diary_entry",
    "tests/syncing/test_when_and_whether.py::test_a_second_sync",
    "tests/web/test_connections.py::test_a_shared_library",
    "tests/web/test_connections.py::test_seerr",
    "tests/web/test_admin_visitors.py",
    "tests/web/test_age_limit.py::test_the_age_",
    "tests/web/test_api_tokens.py::test_only_its_owner",
    "tests/web/test_api_tokens.py::test_a_token_ends",
    "tests/web/test_export_pages.py",
    "tests/web/test_own_ratings_in_the_api.py",
    "tests/web/test_profile.py::test_a_profile_is_kept",
    "tests/web/test_proxy_sign_in.py::test_a_new_",
    "tests/web/test_proxy_sign_in.py::test_an_account_made_by_mistake",
    "tests/web/test_transactions_per_request.py",
    "tests/web/test_wrong_input_to_pages.py::test_wrong_ids",
    "tests/weekly/test_how_was_it.py::test_each_button",
    "tests/weekly/test_rotation.py::test_picks_rest",
    "tests/weekly/test_the_feed.py::test_an_entry_never",
)


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    chosen = test.nodeid.startswith(ON_BOTH) and not test.get_closest_marker("sqlite")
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
