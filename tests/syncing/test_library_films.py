from contextlib import closing

import numpy as np
import pytest

from ratefive import starter
from ratefive.domain.films import Facts, OutsideId, Source
from ratefive.domain.imports import MATCHED, WAITING
from ratefive.services.accounts import age_limits
from ratefive.services.catalogue import films
from ratefive.services.connections import library, servers, status
from ratefive.services.datasets import replacing
from ratefive.services.datasets.loading import load
from ratefive.services.enriching import adding, describing, publishing, retraining
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports import exporting, importing, reviewing
from ratefive.services.imports.rematching import match_again, wanted_films
from ratefive.services.jobs.preparing import prepare
from ratefive.services.recommending.picks import picks
from ratefive.services.training.snapshots import model_in_service
from ratefive.starter import labels
from ratefive.starter.labels import FilmLabel
from ratefive.store import films as stored_films
from tests.support import data_sets
from tests.support.data_sets import film_id, quietly
from tests.support.letterboxd import Watch
from tests.support.linked import link_diary, link_server, sync, unlink
from tests.support.personal_files import bring, load_with, said
from tests.support.stand_ins import Movie
from tests.support.wikimedia import standing_in


def low_tide(**changes):
    return Movie(31, **{"title": "Low Tide", "year": 2015, "summary": "A secret."} | changes)


def synced(site, server, *movies, name="ann", **marks):
    server.films += movies
    link_id = link_server(site, server, server.add_user(name, **marks))
    sync(site)
    return link_id


def in_library(site, name="ann"):
    seen = library.as_seen_by(site, name)
    return films.films_in_order(seen, sorted(library.view(seen).library))


def as_a_guest(site, film):
    return films.films_by_id(library.as_seen_by(site), [film.id]).get(film.id)


def test_a_film_that_we_lack_is_added_privately_and_published(site, media_server):
    no_ids = Movie(32, "Our Wedding", imdb_id=None, tmdb_id=None)
    link_id = synced(site, media_server, low_tide(certificate="R"), no_ids, watched={31, 32})
    (film,) = in_library(site)
    assert (film.title, film.facts.summary, film.facts.min_age) == ("Low Tide", "A secret.", 17)
    assert said(site, "ann") == {"Low Tide 2015": "seen"}
    assert status.of(site, link_id).counts.skipped == 1
    assert as_a_guest(site, film) is None

    assert publishing.is_due(site)
    retraining.publish(site, quietly)
    assert film.id in model_in_service(site).film_ids


def age_for(site, film_id, *viewers):
    """Which the film and the model must agree on."""
    seen = library.as_seen_by(site, *viewers)
    age, model = films.film(seen, film_id).facts.min_age, model_in_service(seen)
    np.testing.assert_equal(model.facets.min_ages[model.rows_of([film_id])[0]], np.float32(age))
    return age


def test_a_certificate_counts_only_for_those_who_all_have_the_film(site, jellyfin, plex):
    amber, birch = film_id(site, 1), film_id(site, 2)
    copy = Movie(101, imdb_id="tt9000001", certificate="PG-13")
    only_anns = Movie(2, certificate="G")
    synced(site, jellyfin, Movie(1, summary="A secret.", certificate="G"), copy, only_anns)
    synced(site, plex, strict := Movie(1, certificate="R"), name="bob")
    viewers = [], ["ann"], ["bob"], ["ann", "bob"], ["ann", "a guest"]
    assert [age_for(site, amber, *each) for each in viewers] == [None, 13, 17, 17, None]
    assert [age_for(site, birch, *each) for each in viewers] == [None, 0, None, None, None]
    with site.database.reading() as connection:
        assert stored_films.facts_from(connection, Source.LIBRARY, [amber, birch]) == {}
    assert not publishing.is_due(site)
    can_set = [age_limits.can_be_set(library.as_seen_by(site, *each)) for each in ([], ["ann"])]
    assert can_set == [False, True]

    strict.certificate = "G"
    sync(site)
    assert [age_for(site, amber, *each) for each in viewers] == [None, 13, 0, 13, None]


def test_a_certificate_raises_a_known_age_for_its_holder_and_never_lowers_one(site, jellyfin):
    both = film_id(site, 1), film_id(site, 2)
    with site.database.writing() as connection:
        stored_films.put_facts(connection, Source.WIKIDATA, dict.fromkeys(both, Facts(min_age=8)))
    synced(site, jellyfin, Movie(1, certificate="R"), Movie(2, certificate="G"))
    retraining.publish(site, quietly)
    assert [age_for(site, each, "ann") for each in both] == [17, 8]
    assert [age_for(site, each) for each in both] == [8, 8]


def load_first(site, folder, count):
    ratings = [each for each in data_sets.two_camps() if each[1] <= count]
    links = [(n, 9_000_000 + n, 700_000 + n) for n in range(1, count + 1)]
    files = data_sets.write_data_set(folder, data_sets.plain_films(count), ratings, links)
    replacing.load_and_train(site, files, quietly)


@pytest.mark.slow
def test_a_film_of_an_earlier_data_set_stays_public_and_only_holders_get_it(site, plex, tmp_path):
    held_before, held_after = dropped = film_id(site, 29), film_id(site, 30)
    synced(site, plex, Movie(29, summary="A secret."))
    load_first(site, tmp_path / "smaller", 28)
    before = films.films_by_id(library.as_seen_by(site), dropped)

    def offered(*viewers):
        return {each.film.id for each in picks(library.as_seen_by(site, *viewers), {}, 50)}

    assert offered("ann") - offered() == {held_before}
    plex.films += [Movie(30, summary="A secret.")]
    sync(site)
    assert publishing.is_due(site)
    retraining.publish(site, quietly)
    assert offered("ann") - offered() == {held_before, held_after}
    assert films.films_by_id(library.as_seen_by(site), dropped) == before
    assert len(before) == 2
    # With a row, its page would gain a prediction, and so show a guest that someone holds it.
    assert model_in_service(library.as_seen_by(site)).known_rows(dropped).size == 0


@pytest.mark.slow
def test_a_film_that_has_turned_public_stays_so_after_another_load(site, plex, tmp_path):
    synced(site, plex, low_tide())
    (private,) = in_library(site)
    load_with(site, tmp_path / "newer", "Low Tide (2015)")
    load_first(site, tmp_path / "smaller", 28)
    sync(site)
    assert as_a_guest(site, private).facts == Facts()


def test_a_revoked_link_has_no_library_until_it_is_linked_again(site, media_server):
    media_server.films += [low_tide()]
    ann = media_server.add_user("ann", watched={31})
    servers.share_with_guests(site, link_server(site, media_server, ann))
    sync(site)
    (film,) = in_library(site)
    assert as_a_guest(site, film) == film
    media_server.revoke(ann)
    sync(site)
    assert (in_library(site), as_a_guest(site, film)) == ([], None)
    assert said(site, "ann") == {"Low Tide 2015": "seen"}

    link_server(site, media_server, ann)
    sync(site)
    assert in_library(site) == [film]


def test_wikidata_hears_nothing_of_a_servers_film_in_an_imported_export(site, media_server):
    link_id = synced(site, media_server, low_tide(), watched={31})
    data = exporting.export(site, "ann", exporting.Form.EVERYTHING).data
    unlink(site, link_id, with_entries=True)
    bring(library.as_seen_by(site, "ann"), "ann", data, "export.json")
    assert importing.history(site, "ann")[0].count(*WAITING) == 1
    assert wanted_films(site) == []


def test_a_private_film_follows_the_servers_corrections(site, jellyfin):
    synced(site, jellyfin, low_tide(title="low.tide.1080p", imdb_id=None))
    (before,) = in_library(site)
    jellyfin.films[:] = [low_tide(summary="Mended.")]
    sync(site)
    (film,) = in_library(site)
    assert (film.id, film.title, film.facts.summary) == (before.id, "Low Tide", "Mended.")
    imdb_id = OutsideId("imdb_id", "tt9000031")
    assert films.films_having(site, [imdb_id]) == {imdb_id: [film.id]}


@pytest.mark.parametrize(
    ("movie", "is_ours"),
    [
        (Movie(1, "Ambre", 1999, tmdb_id=5), True),
        (Movie(1, "Ambre", 1982, imdb_id=None), True),
        (Movie(1, "Amber", 1981, imdb_id="tt0000077"), True),  # IMDb has merged two entries
        (Movie(1, "Harbour", 2004, imdb_id=None), False),
        (Movie(1, "Harbour", 1981, imdb_id="tt0000077"), False),
        (Movie(77, "Amber", 1981), False),
    ],
)
def test_an_item_is_our_film_only_if_its_ids_leave_no_doubt(site, jellyfin, movie, is_ours):
    synced(site, jellyfin, movie)
    (film,) = in_library(site)
    assert (film.id == film_id(site, 1)) == is_ours
    sync(site)
    assert in_library(site) == [film]


@pytest.mark.slow
def test_a_data_set_without_outside_ids_gets_no_doubles(empty_site, jellyfin, tmp_path):
    listed, ratings = data_sets.plain_films(30), data_sets.two_camps()
    load(empty_site, data_sets.write_data_set(tmp_path / "old", listed, ratings), quietly)
    synced(empty_site, jellyfin, Movie(1, "Amber", 1981))
    assert [(film.movielens_id, film.imdb_id) for film in in_library(empty_site)] == [(1, None)]


@pytest.mark.parametrize("imdb_id", ["tt9000031", None])
def test_wikidata_hears_nothing_of_it_but_can_make_it_public(
    site_at, camps_home, jellyfin, imdb_id
):
    with standing_in() as wikidata:
        site = site_at(camps_home, **wikidata.settings)
        synced(
            site, jellyfin, low_tide(title="Low Tide (Dad's copy)", imdb_id=imdb_id), watched={31}
        )
        (private,) = in_library(site)
        (row,) = reviewing.page(site, importing.history(site, "ann")[0], MATCHED, 1).rows
        reviewing.settle(site, "ann", row.id, None)
        assert wanted_films(site) == []
        assert private.id not in [film.id for film in describing.waiting(site)]

        wikidata.add_film(31, "Low Tide", "2015-06-01", sitelinks=40)
        with closing(Wikimedia(site.settings, quietly)) as wikimedia:
            assert adding.add_notable_films(site, wikimedia, quietly) == [private.id]
    for _ in range(2):
        film = as_a_guest(site, private)
        assert (film.title, film.other_titles, film.facts.summary) == ("Low Tide", (), None)
        sync(site)


@pytest.mark.slow
@pytest.mark.parametrize("brought_by", ["load", "labels"])
def test_it_turns_public_with_the_same_id(site, jellyfin, tmp_path, monkeypatch, brought_by):
    synced(site, jellyfin, low_tide(title="Dad's copy"), watched={31})
    (private,) = in_library(site)
    if brought_by == "load":
        load_with(site, tmp_path / "newer", "Low Tide (2015)")
    else:
        label = FilmLabel(title="Low Tide", year=2015, imdb_id="tt9000031", added=True)
        monkeypatch.setattr(starter, "NAME", films.current_data_set(site).name)
        monkeypatch.setattr(labels, "read_labels", lambda: [label])
        monkeypatch.setattr(labels, "digest", lambda: "newer")
        prepare(site, quietly)
    film = as_a_guest(site, private)
    assert (film.other_titles, film.facts.summary) == ((), None)
    assert said(site, "ann") == {"Low Tide 2015": "seen"}


@pytest.mark.slow
def test_a_diary_matches_a_private_film_only_once_its_member_may_see_it(site, jellyfin, letterboxd):
    synced(site, jellyfin, low_tide())
    retraining.publish(site, quietly)
    letterboxd.diaries["bob"] = [Watch(31, "Low Tide", 2015, stars=4)]
    link_diary(site, "bob")
    sync(site)
    match_again(site, quietly)
    assert said(site, "bob") == {}

    synced(site, jellyfin, name="bob")
    assert publishing.is_due(site)
    match_again(site, quietly)
    assert said(site, "bob") == {"Low Tide 2015": 4}
