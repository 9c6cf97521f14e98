import hashlib
import ssl
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import trustme

from ratefive.domain.errors import RateFiveError
from ratefive.services.datasets import downloads
from ratefive.services.datasets.loading import load
from ratefive.services.datasets.releases import RELEASES
from ratefive.services.jobs.runner import CancelledError
from tests.support.data_sets import quietly, zipped_camps
from tests.support.mirror import mirroring


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    archive = zipped_camps(tmp_path, "ml-32m")
    known = replace(RELEASES["ml-32m"], sha256=hashlib.sha256(archive).hexdigest())
    monkeypatch.setitem(RELEASES, "ml-32m", known)
    with mirroring() as mirror:
        mirror.files = {"/ml-32m.zip": archive, "/ml-1m.zip": archive, "/ml-latest.zip": b"<html>"}
        yield mirror


@pytest.fixture
def site(site_at, tmp_path, mirror):
    return site_at(tmp_path / "home", movielens_url=mirror.url)


def kept(site):
    return [path.name for path in site.settings.home.glob("downloads/*")]


def test_a_release_is_downloaded_once_with_progress_and_loaded(site, mirror):
    reports = []
    loaded = load(site, "ml-32m", lambda *report: reports.append(report))
    assert (loaded.name, loaded.rating_count) == ("ml-32m", 400)
    assert ("Downloading ml-32m", 0.3) in reports
    assert reports == sorted(reports, key=lambda report: report[1])

    downloads.fetch(site, RELEASES["ml-32m"], quietly)
    assert mirror.asked == ["/ml-32m.zip"]


def test_a_kept_download_that_was_damaged_is_fetched_again(site, mirror):
    downloads.fetch(site, RELEASES["ml-32m"], quietly).write_bytes(b"PK")
    archive = downloads.fetch(site, RELEASES["ml-32m"], quietly)
    assert archive.read_bytes() == mirror.files["/ml-32m.zip"]


def test_a_damaged_release_without_a_checksum_is_not_kept(site, mirror):
    whole = mirror.files["/ml-32m.zip"]
    middle = len(whole) // 2
    mirror.files["/ml-latest.zip"] = whole[:middle] + bytes(8) + whole[middle + 8 :]
    with pytest.raises(RateFiveError, match="damaged"):
        load(site, "ml-latest", quietly)
    mirror.files["/ml-latest.zip"] = whole
    assert load(site, "ml-latest", quietly).rating_count == 400


@pytest.mark.parametrize(
    ("name", "withheld", "cause"),
    [
        ("ml-1m", 0, "fails its checksum"),
        ("ml-latest", 0, "is no zip file"),
        ("ml-20m", 0, "Not Found"),
        ("ml-32m", 10, "was cut off"),
        ("ml-33m", 0, "try one of ml-32m"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(site, mirror, name, withheld, cause):
    mirror.withheld = withheld
    with pytest.raises(RateFiveError, match=cause):
        load(site, name, quietly)
    assert kept(site) == []


def test_a_server_that_goes_silent_is_given_up(site, mirror, monkeypatch):
    monkeypatch.setattr(downloads, "SECONDS_OF_SILENCE", 0.2)
    mirror.withheld = 10
    mirror.may_hang_up.clear()
    with pytest.raises(RateFiveError, match="timed out"):
        load(site, "ml-32m", quietly)


def test_an_expired_certificate_is_named_and_a_checked_copy_gets_round_it(
    site_at, tmp_path, mirror, monkeypatch
):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    expired = authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC))
    expired.configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    with mirroring(tls) as lapsed:
        site = site_at(tmp_path / "home", movielens_url=lapsed.url)
        by_hand = site.settings.home / "downloads" / "ml-32m.zip"
        with pytest.raises(RateFiveError, match=f"certificate has expired.*save it as {by_hand}"):
            load(site, "ml-32m", quietly)
        by_hand.write_bytes(mirror.files["/ml-32m.zip"] + b" ")
        with pytest.raises(RateFiveError, match="there now fails the check"):
            load(site, "ml-32m", quietly)
        by_hand.write_bytes(mirror.files["/ml-32m.zip"])
        assert load(site, "ml-32m", quietly).rating_count == 400
    assert lapsed.asked == []


def test_a_download_can_be_cancelled_under_way(site):
    def cancel(stage, share):
        if share:
            raise CancelledError

    with pytest.raises(CancelledError):
        load(site, "ml-32m", cancel)
    assert kept(site) == []
