import hashlib
import io
from dataclasses import replace

import pytest

from ratefive.services.datasets import uploads
from ratefive.services.datasets.releases import RELEASES
from ratefive.settings import Settings
from ratefive.web import create_app
from ratefive.web.middleware.security import LARGEST_BODY
from tests.support.data_sets import zipped_camps
from tests.support.forms import post, sign_in_as_admin
from tests.support.mirror import mirroring
from tests.support.pages import words_of
from tests.support.processes import ADMIN_PASSWORD, wait_for


@pytest.fixture
def mirror():
    with mirroring() as mirror:
        yield mirror


@pytest.fixture
def camps_app(camps_home, mirror):
    settings = Settings(home=camps_home, admin_password=ADMIN_PASSWORD, movielens_url=mirror.url)
    app = create_app(settings)
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def admin(client):
    return sign_in_as_admin(client)


def file(name, data):
    return io.BytesIO(data), name


def words_after_job(admin):
    wait_for(lambda: not admin.get("/admin/job").json["running"])
    return words_of(admin.get("/admin/data"))


def test_a_release_is_downloaded_loaded_and_trained_in_one_job(admin, mirror, tmp_path):
    mirror.files["/ml-latest.zip"] = zipped_camps(tmp_path, "ml-latest")
    assert "239 MB 2023" in words_of(admin.get("/admin/data"))
    assert post(admin, "/admin/data/release", name="ml-latest").status_code == 303
    told = "Loaded ml-latest: 400 ratings of 20 films by 20 people. Snapshot 2 is in service"
    assert told in words_after_job(admin)


def test_a_large_bad_upload_changes_nothing_and_is_not_kept(admin, camps_home):
    cut_off = file("../mine.zip", b"PK" + bytes(LARGEST_BODY))
    assert post(admin, "/admin/data/archive", archive=cut_off).status_code == 303
    assert "mine.zip is damaged or cut off; download it again. two-camps" in words_after_job(admin)
    assert not list(camps_home.rglob("mine.zip"))


def test_a_cancel_shows_at_once_and_stops_a_job_that_waits_for_a_server(admin, mirror):
    mirror.files["/ml-latest.zip"], mirror.withheld = bytes(100), 10
    mirror.may_hang_up.clear()
    post(admin, "/admin/data/release", name="ml-latest")
    wait_for(lambda: mirror.asked)
    post(admin, "/admin/job/cancel")
    assert "Cancelling" in admin.get("/admin/").text
    assert "cancelled. The job was cancelled. two-camps" in words_after_job(admin)


def test_a_copy_from_anywhere_is_checked_against_the_pinned_checksum(
    admin, camps_home, monkeypatch
):
    def upload(data):
        return post(admin, "/admin/data/archive", archive=file("x.zip", data), release="ml-1m")

    pinned = replace(RELEASES["ml-1m"], sha256=hashlib.sha256(b"real").hexdigest())
    monkeypatch.setitem(RELEASES, "ml-1m", pinned)
    assert "fails its checksum" in upload(b"forged").text
    assert not list(camps_home.glob("downloads/*")) + list(camps_home.rglob("x.zip"))
    assert upload(b"real").status_code == 303
    assert (camps_home / "downloads" / "ml-1m.zip").read_bytes() == b"real"
    words_after_job(admin)


def test_the_button_for_the_starter_starts_its_load(admin):
    assert "Go back to the starter data" in admin.get("/admin/data").text
    post(admin, "/admin/data/starter")
    wait_for(lambda: admin.get("/admin/job").json["stage"] != "Starting")
    post(admin, "/admin/job/cancel")
    assert "The job was cancelled. two-camps" in words_after_job(admin)


def test_uploaded_tables_outlast_mistakes_and_make_a_site_of_other_things(admin, camps_home):
    items = "id,title\n" + "".join(f"a{n},Record {n}\n" for n in range(9))
    ratings = "who,item_id,rating\n" + "".join(f"p{n % 7},a{n % 9},{n % 5}\n" for n in range(50))
    tables = {"ratings": file("r.csv", ratings.encode()), "items": file("盘.csv", items.encode())}
    assert post(admin, "/admin/data/tables", **tables, scale="five").status_code == 422
    post(admin, "/admin/data/tables", noun="Album", scale="0 to 4", person_column="whom")
    page = words_after_job(admin)
    assert "failed" in page
    assert "r.csv is kept" in page
    assert 'value="Album"' in admin.get("/admin/data").text

    post(admin, "/admin/data/tables", noun="Album", scale="0 to 4", person_column="who")
    assert "50 ratings of 9 albums by 7 people. Snapshot 2 is in service" in words_after_job(admin)
    assert "Find an album" in admin.get("/").text
    assert not list(camps_home.rglob("r.csv"))
    assert "Its data set was replaced" in admin.get("/admin/").text
    assert post(admin, "/admin/snapshots/1/serve").status_code == 422


def test_a_wrong_form_is_refused_at_once_and_stays_filled_in(admin):
    tables = {"ratings": file("r.csv", b""), "items": file("i.csv", b"")}
    refused = post(admin, "/admin/data/tables", **tables, scale="five")
    assert refused.status_code == 422
    assert "Give the scale" in refused.text
    assert 'value="five"' in refused.text
    assert post(admin, "/admin/data/archive").status_code == 422
    assert post(admin, "/admin/data/release", name="--help").status_code == 422


def test_only_the_admin_may_upload_and_only_up_to_the_limit(client, monkeypatch):
    def upload(size):
        return post(client, "/admin/data/archive", archive=file("a.zip", bytes(size))).status_code

    assert (upload(1), upload(LARGEST_BODY + 1)) == (403, 413)
    sign_in_as_admin(client)
    monkeypatch.setattr(uploads, "MOST_BYTES", 1000)
    assert upload(1001) == 413
