from concurrent.futures import ThreadPoolExecutor

import pytest

from ratefive.domain.errors import NotAllowedError, RateFiveError, TooManyAttemptsError
from ratefive.services.catalogue import films
from ratefive.services.datasets import loading
from ratefive.services.enriching import look_ups, preferences, publishing, retraining
from ratefive.services.enriching.from_wikimedia import enrich_from_wikimedia
from ratefive.services.jobs import runner
from ratefive.services.training import snapshots
from ratefive.store import failed_searches
from ratefive.store import films as stored_films
from tests.support import data_sets
from tests.support.data_sets import quietly


@pytest.fixture
def allowed(site, stand_in):
    preferences.allow_look_ups(site, True)
    stand_in.add_film(31, "Orbit", "2019-03-01", summary="A launch.")


def noted(site):
    with site.database.reading() as connection:
        return failed_searches.most_wanted(connection, 1000)


def test_a_film_is_added_beside_a_job_and_published_after_it(site, allowed):
    with runner.running(site, "compare") as job:
        [orbit] = look_ups.look_up(site, " Orbit ", "here")
        assert films.search(site, "orbit").films[0] == orbit
        assert not publishing.is_due(site)
        job.succeed("Compared.")
    assert publishing.is_due(site)
    with runner.running(site, "publish") as job:
        job.succeed(retraining.publish(site, job.report))
    assert orbit.id in snapshots.model_in_service(site).film_ids
    assert runner.status(site).message == "Compared."
    assert look_ups.look_up(site, "Orbit", "here") == [orbit]
    assert not publishing.is_due(site)


def test_look_ups_at_the_same_moment_double_no_film_and_share_no_id(site, stand_in, allowed):
    stand_in.add_film(32, "Paper Moons", "2020-03-01", summary="A chase.")
    with ThreadPoolExecutor(3) as threads:
        titles = ("Orbit", "Paper Moons", "Orbit")
        found = list(threads.map(lambda title: look_ups.look_up(site, title, "here"), titles))
    assert [[film.title for film in each] for each in found] == [[each] for each in titles]
    assert len(films.catalogue(site).audiences) == 32


def test_a_film_without_an_id_gains_it_even_while_a_load_brings_the_same(
    site, stand_in, allowed, tmp_path
):
    listed = [*data_sets.plain_films(30), (31, "Orbit (2019)", "Drama")]
    ratings = [*data_sets.two_camps(), (1, 31, 4)]
    links = [(n, 9_000_000 + n, 700_000 + n) for n, _, _ in listed]
    loading.load(
        site, data_sets.write_data_set(tmp_path / "a", listed, ratings, links[:30]), quietly
    )
    before = films.search(site, "orbit").films[0]
    linked = data_sets.write_data_set(tmp_path / "b", listed, ratings, links)
    with loading.stage(site, linked, quietly) as staged:
        [after] = look_ups.look_up(site, "Orbit", "here")
        with site.database.writing() as connection:
            staged.activate(connection)
            assert stored_films.next_id(connection) == before.id + 1
    assert (before.imdb_id, after.imdb_id, after.id) == (None, "tt9000031", before.id)


def test_searches_leave_the_site_only_once_look_ups_are_allowed(site, stand_in):
    stand_in.add_film(31, "Orbit", "2019-03-01", summary="A launch.")
    look_ups.note_failed_search(site, "Orbit", "here")
    with pytest.raises(NotAllowedError):
        look_ups.look_up(site, "Orbit", "here")
    enrich_from_wikimedia(site, quietly)
    assert stand_in.asked("Orbit") == stand_in.asked("orbit") == []

    preferences.allow_look_ups(site, True)
    assert noted(site) == []
    look_ups.note_failed_search(site, "Orbit", "here")
    enrich_from_wikimedia(site, quietly)
    assert films.search(site, "orbit").films[0].facts.summary == "A launch."
    assert noted(site) == []


def test_failed_searches_are_bounded_and_the_commonest_stay(site, allowed, monkeypatch):
    monkeypatch.setattr(failed_searches, "MOST_KEPT", 3)
    monkeypatch.setattr(look_ups, "NOTES_BY_CLIENT", 6)
    for text in ("zed", "zed ", "a", "b", "c", "d", "too many"):
        look_ups.note_failed_search(site, text, "here")
    assert noted(site) == ["zed", "a", "d"]
    monkeypatch.setattr(failed_searches, "DAYS_KEPT", -1)
    look_ups.forget_old_searches(site)
    assert noted(site) == []


def test_look_ups_are_limited_for_a_client_and_for_the_site(site, allowed, monkeypatch):
    monkeypatch.setattr(look_ups, "LOOK_UPS_BY_CLIENT", 1)
    monkeypatch.setattr(look_ups, "LOOK_UPS_A_MINUTE", 2)
    look_ups.look_up(site, "Nothing", "one")
    with pytest.raises(TooManyAttemptsError, match="Too many"):
        look_ups.look_up(site, "Nothing", "one")
    look_ups.look_up(site, "Nothing", "two")
    with pytest.raises(TooManyAttemptsError, match="busy"):
        look_ups.look_up(site, "Nothing", "three")


def test_a_visitor_does_not_wait_for_a_busy_service(site, stand_in, allowed):
    stand_in.interfere = lambda request: (429, {"Retry-After": "1000"}, b"")
    with pytest.raises(RateFiveError, match="Wikidata isn't answering"):
        look_ups.look_up(site, "Orbit", "here")
