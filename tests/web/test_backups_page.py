import zipfile

from ratefive.services.backups import backups
from tests.support.forms import post, sign_in_as_admin


def test_back_up_now_makes_a_full_backup_to_download(client, camps_site):
    assert post(client, "/admin/backups").status_code == 403
    post(sign_in_as_admin(client), "/admin/backups")
    (made,) = backups.kept(camps_site)
    assert made.path.name in client.get("/admin/backups").text
    with zipfile.ZipFile(made.path) as archive:
        assert "snapshots/in-service" in archive.namelist()


def test_a_backup_that_fails_says_why(client, camps_home):
    (camps_home / "backups").touch()
    post(sign_in_as_admin(client), "/admin/backups")
    assert "The backup failed. File exists" in client.get("/admin/backups").text
