"""Data folders and backups that released versions wrote. make_site.py says what they hold."""

import json
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, select

from ratefive.domain.entries import Kind
from ratefive.services.accounts import accounts, age_limits
from ratefive.services.backups.restoring import restore
from ratefive.services.imports import exporting, feeds, importing
from ratefive.services.jobs.preparing import prepare
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from ratefive.services.training import snapshots
from ratefive.settings import Settings
from ratefive.store import entries as stored_entries
from ratefive.store import tables
from ratefive.store.database import Database
from ratefive.store.moving import continue_ids
from ratefive.store.schema import revision_of, upgrade
from ratefive_models.pipeline import FORMAT
from tests.support.data_sets import film_id, quietly
from tests.support.personal_files import bring, letterboxd, said
from tests.support.processes import serving, wait_for

GUEST = "guest"


@pytest.fixture(params=["0001", "0002"])
def released(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"schema-{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path / "released", filter="data")
    return tmp_path / "released"


@pytest.fixture
def site(released, site_at):
    return site_at(released / "home")


def counting(site):
    with site.database.reading() as connection:
        return set(connection.scalars(select(tables.entries.c.id).filter_by(counts=True)))


@pytest.mark.parametrize("source", ["folder", "backup"])
def test_it_opens_whole(released, site_at, tmp_path, source):
    home = released / "home"
    if source == "backup":
        restore(Settings(home=(home := tmp_path / "restored")), released / "backup.zip")
    site, shown = site_at(home), json.loads((released / "shown.json").read_text())
    prepare(site, quietly)

    # The watchlist used to hide that it was seen.
    assert said(site, GUEST) == shown["said"] | {"Dune 1984": Kind.SEEN}
    exported = json.loads(exporting.export(site, GUEST, exporting.Form.EVERYTHING).data)
    assert [each for each in shown["export"]["entries"] if each not in exported["entries"]] == []
    assert entries.answers(site, GUEST)[film_id(site, 4)].says(Kind.WATCHLIST)
    assert feeds.token(site, GUEST) == shown["feed"]
    token = accounts.sign_in(site, "Ann", "a long password", "here", "nobody")
    assert said(site, accounts.member_in_session(site, token).key) == {"Lagoon 1992": 5}
    assert len(picks(site, entries.answers(site, GUEST))) == 5


@pytest.mark.sqlite
@pytest.mark.parametrize("released", ["0002"], indirect=True)
def test_a_server_retrains_a_snapshot_of_an_older_format_unvisited(released, site_at):
    home = released / "home"
    for path in home.glob("snapshots/*/record.json"):
        record = json.loads(path.read_text())
        path.write_text(json.dumps(record | {"format": min(record["format"], FORMAT - 1)}))
    with serving(home, wsgi=True, wait=False):
        site = site_at(home)
        wait_for(lambda: snapshots.usable_model(site))
    new, old = snapshots.history(site)
    assert (new.in_service, old.can_serve, old.record.engine) == (True, False, "svdpp")
    assert len(picks(site, entries.answers(site, GUEST))) == 5


def test_the_migration_counts_what_the_rules_would(site):
    migrated = counting(site)
    with site.database.writing() as connection:
        films = stored_entries.by_film(connection, GUEST)
        stored_entries.recount(connection, accounts.stored_id(site, GUEST), films)
    assert counting(site) == migrated


def test_postgresql_migrates_to_the_same(released, postgres, site_at, tmp_path):
    url = postgres.new_database()
    with (
        closing(Database(released / "home", None)) as old,
        closing(Database(tmp_path, url)) as new,
        old.reading() as source,
        new.changing_schema() as target,
    ):
        upgrade(target, revision_of(source))
        copy_rows(source, target)
    home = shutil.copytree(
        released / "home", tmp_path / "there", ignore=shutil.ignore_patterns("*.db*")
    )
    there, here = site_at(home, database_url=url), site_at(released / "home")
    assert exporting.everything(there, GUEST) == exporting.everything(here, GUEST)
    assert counting(there) == counting(here)
    for each in (here, there):
        assert age_limits.stored(each, GUEST) is None
        age_limits.save(each, GUEST, 9)
        assert age_limits.stored(each, GUEST) == 9


def copy_rows(source, target):
    (originals := MetaData()).reflect(source, only=lambda name, _: name != "alembic_version")
    for table in originals.sorted_tables:
        if rows := [dict(row) for row in source.execute(select(table)).mappings()]:
            target.execute(table.insert(), rows)
        continue_ids(source, target, tables.metadata.tables[table.name])


def test_what_lay_underneath_is_still_there(site):
    entries.remove(site, GUEST, film_id(site, 2), Kind.RATED)
    importing.undo(site, GUEST, importing.history(site, GUEST)[1].id)
    now = said(site, GUEST)
    assert (now["Birch 1982"], now["Grove 1987"]) == (Kind.WATCHLIST, 4.5)


def test_what_was_removed_stays_removed(site):
    bring(site, GUEST, letterboxd(("2020-01-01", "Fjord", 1986, 3)))
    assert "Fjord 1986" not in said(site, GUEST)
