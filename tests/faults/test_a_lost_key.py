import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.backups import backups
from tests.support.faults import contents
from tests.support.processes import ratefive


@pytest.mark.parametrize("lose", [lambda key: key.unlink(), lambda key: key.write_text("")])
def test_a_site_with_visitors_says_how_to_get_its_key_back(home, site_at, lose):
    lose(home / "secret-key")
    for _attempt in range(2):
        with pytest.raises(RateFiveError, match=r"--key-from BACKUP.*--new-key"):
            site_at(home)


def test_a_backup_gives_the_key_back_and_changes_nothing_else(home, site_at):
    site = site_at(home)
    backup, before = backups.back_up_if_due(site), contents(home)
    (home / "secret-key").unlink()

    assert ratefive(home, "prepare", "--key-from", backup).returncode == 0
    assert site_at(home).secret_key == site.secret_key
    assert contents(home) == before


def test_a_new_key_replaces_only_a_lost_one(home, site_at):
    old = site_at(home).secret_key
    assert "isn't lost" in ratefive(home, "prepare", "--new-key").stderr
    assert site_at(home).secret_key == old

    (home / "secret-key").unlink()
    assert ratefive(home, "prepare", "--new-key").returncode == 0
    assert site_at(home).secret_key != old
