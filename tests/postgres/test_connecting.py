import traceback

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ratefive.domain.errors import RateFiveError
from ratefive.store.tables import metadata
from tests.postgres.fixtures import ON_BOTH
from tests.postgres.server import PASSWORD
from tests.support.processes import ROOT, free_port


def test_the_migrations_build_the_declared_tables(postgres, site_at, tmp_path):
    site = site_at(
        tmp_path, database_url=postgres.url("migrated").replace("postgresql", "postgres")
    )
    with site.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def refusal(site_at, home, url):
    with pytest.raises(RateFiveError) as raised:
        site_at(home, database_url=url)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda url: url.replace(PASSWORD, f"not-{PASSWORD}"), "password authentication failed"),
        (lambda url: url + "-missing", "does not exist"),
        (lambda url: url + "?colour=red", "colour"),
        (lambda url: f"{url.rpartition(':')[0]}:{free_port()}/site", "Connection refused"),
        (lambda url: url.replace(PASSWORD, f"p@{PASSWORD}"), "%40"),
        (lambda url: url.partition("@")[0], "USER:PASSWORD@HOST"),
        (lambda url: url.replace("postgresql", "mysql"), "postgresql://"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, site_at, tmp_path, spoil, cause):
    assert cause in refusal(site_at, tmp_path, spoil(postgres.url("postgres")))


def test_a_database_in_another_encoding_is_refused(postgres, site_at, tmp_path):
    url = postgres.new_database("TEMPLATE template0 ENCODING 'LATIN1'")
    assert "UTF8" in refusal(site_at, tmp_path, url)


def test_another_programs_table_is_not_taken_over(postgres, site_at, tmp_path):
    url = postgres.new_database()
    postgres.execute("CREATE TABLE users (email text)", url)
    assert '"users" already exists' in refusal(site_at, tmp_path, url)
    postgres.execute("CREATE TABLE movies (title text)", url)  # no half of our schema was left


@pytest.mark.parametrize("chosen", ON_BOTH)
def test_each_test_chosen_to_run_on_both_databases_exists(chosen):
    path, _, name = chosen.partition("::")
    assert f"def {name}" in (ROOT / path).read_text()
