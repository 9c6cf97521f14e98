from contextlib import closing
from datetime import UTC, datetime

import pytest

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Film
from ratefive.formats.records import TablePair
from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load
from ratefive.services.enriching import adding
from ratefive.services.enriching.from_wikimedia import enrich_from_wikimedia, update
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports.rematching import match_again
from ratefive.store import films as stored_films
from tests.support.data_sets import film_id, quietly
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import words_of
from tests.support.personal_files import bring, imdb, letterboxd, load_with, said
from tests.support.wikimedia import SERIES, WDT

THIS_YEAR = datetime.now(UTC).year


def add(step, site):
    with closing(Wikimedia(site.settings, quietly)) as wikimedia:
        return len(step(site, wikimedia, quietly))


@pytest.fixture
def orbit(site, stand_in):
    """A film of last year, added for a visitor who imported it."""
    item = stand_in.add_film(31, "Orbit", f"{THIS_YEAR - 1}-03-01")
    stand_in.state(item, (WDT.P136, stand_in.named("romantic comedy")))
    bring(site, "me", imdb(("tt9000031", "Orbit", "Movie", THIS_YEAR - 1, 8)))
    assert add(adding.add_imported_films, site) == 1
    return films.search(site, "orbit").films[0]


def test_imported_films_are_found_by_either_id_or_by_title_and_year(site, stand_in):
    for number, title in enumerate(("Orbit", "Paper Moons", "Quiet Pier", "Show"), start=31):
        stand_in.add_film(number, title, "2019-09-01", **({"kind": SERIES} if number == 34 else {}))
    stand_in.add_film(35, "Quiet Pier", "1962-02-01")
    bring(site, "ann", b"imdb_id,rating\ntt9000031,4.5\ntt9000034,3\ntt9000099,3")
    bring(site, "bob", b"tmdb_id,rating\n700032,3.5")
    bring(site, "cat", letterboxd(("2024-01-01", "Quiet Pier", 2020, 5)))
    assert add(adding.add_imported_films, site) == 3
    match_again(site, quietly)
    assert [said(site, each) for each in ("ann", "bob", "cat")] == [
        {"Orbit 2019": 4.5},
        {"Paper Moons 2019": 3.5},
        {"Quiet Pier 2019": 5},
    ]


def test_namesakes_of_one_year_are_both_added_and_neither_is_guessed(site, stand_in):
    stand_in.add_film(31, "Orbit", "2019-02-01")
    stand_in.add_film(32, "Orbit", "2019-09-01")
    bring(site, "me", letterboxd(("2024-01-01", "Orbit", 2019, 5)))
    assert (add(adding.add_imported_films, site), match_again(site, quietly)) == (2, 0)


def test_only_well_known_films_that_came_out_since_the_data_set_are_added(site, stand_in):
    stand_in.add_film(31, "Famous", "2015-12-31", sitelinks=40)
    stand_in.add_film(32, "Obscure", "2015-06-01", sitelinks=3)
    stand_in.add_film(33, "Older", "1985-06-01", sitelinks=40)
    stand_in.add_film(34, "Announced", f"{THIS_YEAR + 1}-06-01", sitelinks=40)
    stand_in.add_film(35, "Serial", "2015-06-01", sitelinks=40, kind=SERIES)
    stand_in.add_film(30, "Eddy", "2010-06-01", sitelinks=40)
    whole_2015 = ("2015-01-01", "2015-12-31")
    stand_in.interfere = lambda request: (
        all(each in request.fields["query"] for each in whole_2015) and (504, {}, b"")
    )
    assert add(adding.add_notable_films, site) == 1
    assert films.search(site, "famous").films[0].imdb_id == "tt9000031"


@pytest.mark.parametrize("tmdb_id", [None, 700_031])
def test_an_added_film_with_no_imdb_id_is_not_doubled(site, stand_in, tmdb_id):
    with site.database.writing() as connection:
        ours = Film(stored_films.next_id(connection), "Orbit", 2020, (), tmdb_id=tmdb_id)
        stored_films.add(connection, [ours], "film")
        stored_films.add_to_catalogue(connection, [ours.id])
    stand_in.add_film(31, "Orbit", "2019-09-01", sitelinks=40)  # at a festival
    assert add(adding.add_notable_films, site) == 0
    assert films.film(site, ours.id).imdb_id == "tt9000031"


def test_an_added_film_is_marked_new_and_can_be_rated_at_once(orbit, site, client):
    assert orbit.genres == ("Comedy", "Romance")
    assert f"New · {THIS_YEAR - 1}" in words_of(client.get("/search?q=orbit"))
    assert "are an estimate" in words_of(client.get(f"/films/{film_id(site, 21)}"))
    marks = [
        client.get(f"/api/v1/films?q={q}").json["films"][0] for q in ("orbit", "upland", "amber")
    ]
    assert [(m["new"], m["unrated"]) for m in marks] == [
        (True, True),
        (False, True),
        (False, False),
    ]
    assert post(client, f"/films/{orbit.id}/rate", stars=4).status_code == 303
    assert "Orbit" in words_of(client.get("/ratings"))
    assert client.get(f"/films/{orbit.id}").status_code == 200


def test_an_added_film_can_be_picked_after_the_job(orbit, site, stand_in, client):
    assert "Imported rows newly matched: 1. Snapshot 2" in enrich_from_wikimedia(site, quietly)
    body = {"ratings": [{"movielens_id": 1, "stars": 5}], "genres": ["Romance"]}
    picks = client.post("/api/v1/picks", json=body).json["picks"]
    assert [pick["film"]["id"] for pick in picks] == [orbit.id]


def test_an_added_film_outlasts_a_load_and_merges_when_one_lists_it(orbit, site, tmp_path):
    load_with(site, tmp_path / "without")
    assert films.search(site, "orbit").films[0].id == orbit.id
    load_with(site, tmp_path / "with", f"Orbit, The ({THIS_YEAR - 1})")
    assert film_id(site, 31) == orbit.id
    assert len(films.catalogue(site).audiences) == 31


def test_a_site_of_books_gets_no_films(orbit, site, stand_in, client, tmp_path):
    (tmp_path / "books.csv").write_text("id,title\n1,Salt\n2,Iron\n")
    (tmp_path / "stars.csv").write_text("reader,book,stars\n1,1,5\n1,2,3\n")
    pair = TablePair(
        tmp_path / "books.csv", "book", (1, 5), "reader", "book", "stars", "id", "title"
    )
    load(site, tmp_path / "stars.csv", quietly, pair)
    assert orbit.id not in films.catalogue(site).audiences
    with pytest.raises(BadInputError, match="only for films"):
        update(site, quietly)
    assert stand_in.asked("ml-32m") == []
    assert "Get newer films" not in sign_in_as_admin(client).get("/admin/").text
