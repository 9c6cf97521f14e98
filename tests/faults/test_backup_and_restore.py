import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.accounts import admin_access
from ratefive.services.backups import backups
from ratefive.services.backups.restoring import restore
from ratefive.services.jobs.readiness import is_ready
from ratefive.settings import Settings
from ratefive.store import schema
from ratefive.web import create_app
from tests.support import accounts
from tests.support.accounts import copy_cookie
from tests.support.faults import (
    api_picks,
    contents,
    crowding,
    lost,
    picks_for,
    query,
    with_next_migration,
)
from tests.support.forms import post, sign_in_as_admin
from tests.support.processes import ADMIN_PASSWORD, ratefive, serving


@pytest.fixture
def backup(home, site_at, tmp_path):
    return backups.back_up(site_at(home), tmp_path / "backup.zip")


def test_a_site_in_use_is_backed_up_and_comes_back(home, site_at, tmp_path):
    file, restored = tmp_path / "site.zip", tmp_path / "restored"
    with serving(home, workers=1, rate_limits="off") as server, crowding(server.url, 2) as crowd:
        crowd.wait_for_more(20)
        before = list(crowd.acknowledged)
        assert ratefive(home, "backup", file).stdout == f"{file}\n"
        assert len(crowd.acknowledged) > len(before)
        picks = api_picks(server.url)
    assert crowd.refusals == []
    assert file.stat().st_mode & 0o077 == 0

    assert "Restored" in ratefive(restored, "restore", file).stderr
    assert lost(site_at(restored), before) == []
    assert contents(restored)["ratings"] == contents(home)["ratings"]
    assert query(restored, "PRAGMA journal_mode") == [("wal",)]
    assert picks_for(site_at(restored)) == picks_for(site_at(home))
    client = create_app(Settings(home=restored)).test_client()
    body = {"ratings": [{"movielens_id": n, "stars": 5} for n in range(1, 6)]}
    assert client.post("/api/v1/picks", json=body).json == picks[1]


def test_everyone_stays_signed_in_and_keeps_their_password(home, site_at, tmp_path, quick_hashes):
    site = site_at(home)
    admin_access.set_password(site, ADMIN_PASSWORD)
    client = create_app(Settings(home=home)).test_client()
    post(client, "/films/7/rate", stars=5)
    sign_in_as_admin(accounts.sign_up(client, "Bea"))

    restore(Settings(home=tmp_path / "restored"), backups.back_up(site, None))
    assert contents(tmp_path / "restored") == contents(home)
    app = create_app(Settings(home=tmp_path / "restored"))
    returning = app.test_client()
    copy_cookie(client, returning)
    assert accounts.is_member(returning)
    assert accounts.rated(returning) == accounts.rated(client) != set()
    assert returning.get("/admin/backups").status_code == 200
    assert accounts.is_member(accounts.sign_in(sign_in_as_admin(app.test_client()), "Bea"))


def test_a_backup_neither_waits_for_a_writer_nor_sees_half_its_work(home, site_at, tmp_path):
    site, before = site_at(home), contents(home)
    with site.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM entries")
        file = backups.back_up(site, tmp_path)
    restore(Settings(home=tmp_path / "restored"), file)
    assert contents(tmp_path / "restored") == before


def test_a_damaged_snapshot_does_not_stop_a_backup(home, site_at, tmp_path):
    next(home.glob("snapshots/*/model/*.npy")).write_bytes(b"")
    restore(Settings(home=tmp_path / "restored"), backups.back_up(site_at(home), None))
    assert contents(tmp_path / "restored") == contents(home)
    assert not is_ready(site_at(tmp_path / "restored"))


def test_a_backup_replaces_no_file_and_invents_no_site(home, site_at, tmp_path):
    with pytest.raises(RateFiveError, match="exists already"):
        backups.back_up(site_at(home), home / "ratefive.db")
    assert "no site in" in ratefive(tmp_path / "mistyped", "backup").stderr
    assert not (tmp_path / "mistyped").exists()


def test_a_site_is_never_restored_over(home, backup, site_at):
    before = contents(home)
    with pytest.raises(RateFiveError, match="holds a site already"):
        restore(Settings(home=home), backup)
    assert contents(home) == before
    assert is_ready(site_at(home))


def rewritten(backup, changes):
    """A change of None takes the file out."""
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(changed := backup.with_name("changed.zip"), "w") as archive:
        for name, data in files.items():
            if data is not None:
                archive.writestr(name, data)
    return changed


def refusal_of(file):
    target = file.with_name("target") / "home"
    with pytest.raises(RateFiveError) as refusal:
        restore(Settings(home=target), file)
    assert [path.name for path in target.parent.rglob("*")] == ["home", "setup.lock"]
    return str(refusal.value)


def test_a_damaged_or_cut_off_backup_leaves_nothing(backup):
    whole, file = backup.read_bytes(), backup.with_name("damaged.zip")
    # Well short of the last bytes, where a zip has fields that no reader needs.
    for place in (len(whole) * twelfth // 12 for twelfth in range(12)):
        for data in (
            whole[:place],
            whole[: place + 1] + whole[place + 200 :],
            whole[:place] + b"\xaa" * 200 + whole[place + 200 :],
        ):
            file.write_bytes(data)
            assert "damaged" in refusal_of(file)


@pytest.mark.parametrize(
    "changes",
    [
        {"secret-key": None},
        {"snapshots/000001/record.json": None},
        {"backup.json": None},
        {"backup.json": "[]"},
        {"ratefive.db": ""},
        {"ratefive.db": "no database" * 100},
    ],
)
def test_a_sound_zip_that_is_no_whole_backup_is_refused(backup, changes):
    assert "no backup" in refusal_of(rewritten(backup, changes))


@pytest.mark.parametrize(
    "name", ["../outside", "snapshots/../../outside", "job.json", "/secret-key"]
)
def test_odd_paths_are_refused(backup, name):
    assert repr(name) in refusal_of(rewritten(backup, {name: "x"}))


def test_a_backup_from_a_newer_version_is_refused(backup, tmp_path):
    assert "newer version" in refusal_of(
        rewritten(backup, {"backup.json": json.dumps({"format": 2})})
    )

    with zipfile.ZipFile(backup) as archive:
        database = archive.extract("ratefive.db", tmp_path)
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("UPDATE alembic_version SET version_num = '9999'")
    newer = rewritten(backup, {"ratefive.db": (tmp_path / "ratefive.db").read_bytes()})
    assert "changed.zip was written by a newer version" in refusal_of(newer)


def test_a_migration_backs_up_first_and_either_version_restores_that(home, site_at, tmp_path):
    before = contents(home)
    with pytest.MonkeyPatch.context() as upgraded:
        upgraded.setattr(schema, "MIGRATIONS", with_next_migration(tmp_path / "migrations"))
        site_at(home)
        (backup,) = backups.kept(site_at(home))
        restore(Settings(home=tmp_path / "new"), backup.path)
    assert query(home, "SELECT greeting FROM visitors") == [("hello",)]
    assert contents(tmp_path / "new") == contents(home)

    with pytest.raises(RateFiveError, match="newer version"):
        site_at(home)
    restore(Settings(home=tmp_path / "old"), backup.path)
    assert contents(tmp_path / "old") == before


def test_no_backup_means_no_migration(home, site_at, tmp_path, monkeypatch):
    before = contents(home)
    (home / "backups").write_text("in the way")
    monkeypatch.setattr(schema, "MIGRATIONS", with_next_migration(tmp_path / "migrations"))
    with pytest.raises(OSError, match="backups"):
        site_at(home)
    assert contents(home) == before
