import shutil

import pytest

from ratefive.domain.errors import BadInputError, StorageError
from ratefive.services.accounts.throttle import password_attempt
from ratefive.services.backups import backups, restoring
from ratefive.services.site import RESTORE_STAGING
from ratefive.settings import Settings
from tests.support.forms import post
from tests.support.processes import ratefive


def test_a_site_does_not_start_afresh_without_its_database(camps_home, site_at):
    (camps_home / "ratefive.db").unlink()
    with pytest.raises(StorageError, match="missing or empty"):
        site_at(camps_home)
    assert not (camps_home / "ratefive.db").exists()


@pytest.mark.parametrize("name", ["ratefive.db", "ratefive.db-wal"])
@pytest.mark.parametrize("is_replaced", [False, True])
def test_nothing_is_acknowledged_once_a_file_in_use_is_gone(camps_home, client, name, is_replaced):
    assert post(client, "/films/1/rate", stars=4).status_code == 303
    assert client.get("/healthz").status_code == 200
    aside = (camps_home / name).rename(camps_home / "aside")
    if is_replaced:
        shutil.copy(aside, camps_home / name)
    aside.unlink()

    assert post(client, "/films/2/rate", stars=4).status_code == 503
    assert client.get("/healthz").status_code == 503


def test_a_write_fails_if_the_database_goes_before_its_commit(camps_home, site_at):
    database = site_at(camps_home).database
    with pytest.raises(StorageError, match="deleted or replaced"), database.writing():
        (camps_home / "ratefive.db").unlink()


def test_a_new_connection_makes_no_empty_database(camps_home, client):
    (camps_home / "ratefive.db").unlink()
    assert client.get("/healthz").status_code == 503
    assert not (camps_home / "ratefive.db").exists()


def test_a_backup_of_the_wrong_database_is_refused(camps_home, tmp_path):
    wrong = f"sqlite:///{tmp_path}/other.db"
    result = ratefive(camps_home, "backup", tmp_path / "backup.zip", database_url=wrong)
    assert "RATEFIVE_DATABASE_URL" in result.stderr
    assert not (tmp_path / "backup.zip").exists()


def test_moving_makes_no_site_where_there_was_none(tmp_path):
    result = ratefive(tmp_path / "typo", "move", "postgresql://127.0.0.1/site")
    assert "There is no site" in result.stderr
    assert not (tmp_path / "typo").exists()


def test_restoring_never_deletes_the_backup_that_it_was_given(tmp_path):
    backup = tmp_path / RESTORE_STAGING / "backup.zip"
    backup.parent.mkdir()
    backup.touch()
    with pytest.raises(BadInputError, match="move the backup"):
        restoring.restore(Settings(home=tmp_path), backup)
    assert backup.exists()


def test_a_backup_holds_no_clients_address(camps_home, site_at, tmp_path):
    site = site_at(camps_home)
    with pytest.raises(BadInputError), password_attempt(site, "admin", "127.0.0.77"):
        raise BadInputError
    restoring.restore(Settings(home=tmp_path / "new"), backups.back_up(site, tmp_path / "b.zip"))
    assert b"127.0.0.77" not in (tmp_path / "new" / "ratefive.db").read_bytes()
