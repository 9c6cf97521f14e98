import shutil
from contextlib import closing

import pytest
from sqlalchemy import select

from ratefive.domain.entries import Answer, Kind
from ratefive.domain.errors import RateFiveError, StorageError
from ratefive.services.backups import restoring
from ratefive.services.jobs.runner import CancelledError
from ratefive.store import entries as stored_entries
from ratefive.store import visitors
from ratefive.store.database import Database
from ratefive.store.moving import copy_database
from ratefive.store.schema import is_blank
from ratefive.store.tables import metadata
from ratefive.web import create_app
from tests.postgres.server import PASSWORD
from tests.support import accounts, killing
from tests.support.data_sets import quietly
from tests.support.forms import post
from tests.support.pages import films_on
from tests.support.processes import ratefive


def contents(database):
    with database.reading() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }


def rate(site, film_id):
    with site.database.writing() as connection:
        return stored_entries.add(connection, "guest", film_id, Answer(Kind.RATED, 4))


def test_one_command_moves_a_site_whole(postgres, camps_site, client, site_at):
    home, url = camps_site.settings.home, postgres.new_database()
    accounts.sign_up(client, "Amélie")
    for film_id in range(1, 6):
        post(client, f"/films/{film_id}/rate", stars=5)
    picks = films_on(client.get("/picks", follow_redirects=True), "pick")
    before = contents(camps_site.database)
    for each in (camps_site, client.application.extensions["site"]):
        each.database.close()  # the last one to close folds the log into the file
    file = (home / "ratefive.db").read_bytes()

    moved = ratefive(home, "move", url)

    assert f"Moved {sum(map(len, before.values())):,} rows" in moved.stderr
    assert PASSWORD not in moved.stderr + (home / "job.json").read_text()
    assert (home / "ratefive.db").read_bytes() == file
    site = site_at(home, database_url=url)
    assert contents(site.database) == before
    app = create_app(site.settings)
    with closing(app.extensions["site"].database):
        returning = app.test_client()
        accounts.copy_cookie(client, returning)
        assert accounts.is_member(returning)
        assert picks
        assert films_on(returning.get("/picks", follow_redirects=True), "pick") == picks


def test_no_id_is_given_twice_there_or_back(postgres, camps_site, empty_site, site_at):
    url = postgres.new_database()
    rate(camps_site, 1)
    undone = rate(camps_site, 2)
    with camps_site.database.writing() as connection:
        stored_entries.undo(connection, "guest", undone)

    restoring.move(camps_site, url, quietly)
    there = site_at(camps_site.settings.home, database_url=url)
    copy_database(there.database, empty_site.database, lambda _share: None)

    assert contents(empty_site.database) == contents(there.database)
    assert rate(there, 3) == rate(empty_site, 3) == undone + 1


def test_a_rating_is_either_moved_or_refused(postgres, camps_site, client, site_at):
    home, url, given = camps_site.settings.home, postgres.new_database(), []

    def rate_once(_stage, _share):
        given[:] = given or [rate(camps_site, 1)]

    restoring.move(camps_site, url, rate_once)

    assert [
        row.id for row in contents(site_at(home, database_url=url).database)["entries"]
    ] == given
    assert given
    assert post(client, "/films/2/rate", stars=5).status_code == 503
    with pytest.raises(StorageError, match="has moved"):
        site_at(home)


def test_a_move_that_fails_leaves_both_as_they_were(postgres, camps_site):
    url = postgres.new_database()

    def cancel_at_the_end(_stage, share):
        if share == 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        restoring.move(camps_site, url, cancel_at_the_end)

    with closing(Database(camps_site.settings.home, url)) as target:
        assert is_blank(target)
    assert rate(camps_site, 1)
    assert restoring.move(camps_site, url, quietly)


def test_a_killed_move_is_whole_or_refused_and_can_be_done_again(postgres, camps_site, site_at):
    rate(camps_site, 1)
    before, outcomes = contents(camps_site.database), set()
    camps_site.database.close()

    def move_a_copy(step):
        original, url = camps_site.settings.home, postgres.new_database()
        home = shutil.copytree(original, original.with_name(f"killed-{step}"))
        return home, url, killing.run(home, killing.command, "move", url, killed_before=step)

    *_, total = move_a_copy(None)
    for step in (1, total * 4 // 5, *range(total - 4, total + 1)):
        home, url, _ = move_a_copy(step)
        mark = home / "ratefive.db.moved"
        with closing(Database(home, url)) as target:
            outcomes.add((mark.exists(), is_whole := not is_blank(target)))
        if not is_whole:
            with pytest.raises(StorageError, match="still holds everything"):
                site_at(home, database_url=url)
            mark.unlink(missing_ok=True)
            restoring.move(site_at(home), url, quietly)
        assert contents(site_at(home, database_url=url).database) == before

    assert outcomes == {(False, False), (True, False), (True, True)}


def test_a_site_does_not_start_on_empty_tables(postgres, camps_home, site_at):
    with pytest.raises(StorageError, match="missing or empty"):
        site_at(camps_home, database_url=postgres.new_database("TEMPLATE migrated"))


def test_a_database_that_holds_anything_is_refused(postgres, camps_site, site_at, tmp_path):
    other = site_at(tmp_path / "other", database_url=postgres.new_database("TEMPLATE migrated"))
    with other.database.writing() as connection:
        visitors.find_or_create(connection, "someone")
    before = contents(other.database)

    with pytest.raises(RateFiveError, match="holds a site already"):
        restoring.move(camps_site, other.settings.database_url, quietly)

    assert contents(other.database) == before
    assert rate(camps_site, 1)


def test_rows_that_go_missing_fail_the_move(postgres, camps_site):
    url = postgres.new_database("TEMPLATE migrated")
    postgres.execute(
        "CREATE RULE lose AS ON INSERT TO users WHERE NEW.id = 3 DO INSTEAD NOTHING", url
    )
    with pytest.raises(StorageError, match="users has 20 rows, its copy 19"):
        restoring.move(camps_site, url, quietly)
