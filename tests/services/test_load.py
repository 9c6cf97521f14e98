import pytest
from sqlalchemy import text

from ratefive.domain.errors import BadInputError
from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from ratefive.services.training.training_data import gather
from tests.support.data_sets import film_id, plain_films, quietly, two_camps, write_data_set


@pytest.fixture
def load_films(empty_site, tmp_path):
    """Loads (id, title, IMDb id, TMDB id) rows, and gives the film id of each."""
    folders = (tmp_path / f"set-{number}" for number in range(9))

    def run(*rows):
        listed = [(row[0], row[1], "Drama") for row in rows]
        links = [(row[0], *row[2:], "")[:3] for row in rows if len(row) > 2]
        folder = write_data_set(next(folders), listed, [(1, rows[0][0], 4)], links)
        load(empty_site, folder, quietly)
        return [film_id(empty_site, row[0]) for row in rows]

    return run


def test_a_film_keeps_its_id_when_movielens_renumbers_it(load_films):
    moons, orbit = load_films((1, "Paper Moons (2001)", 11), (2, "Orbit 2049 (2017)", 12))
    again = load_films((1, "Orbit 2049 (2017)", 12), (7, "Moons of Paper (2002)", 11))
    assert again == [orbit, moons]


@pytest.mark.parametrize("links", [(), (11,)])
def test_a_film_listed_twice_is_one_film_and_its_remake_another(load_films, links):
    first, second, older = load_films(
        (5, "Paper Moons (2001)", *links),
        (6, "Paper Moons (2001)", *links),
        (7, "Paper Moons (1962)"),
    )
    assert first == second != older


def test_namesakes_with_different_imdb_ids_stay_apart(load_films):
    first, second = load_films((1, "Prince (2000)", 11), (2, "Prince (2000)", 12))
    assert first != second
    assert load_films((2, "Prince (2000)"), (1, "Prince (2000)")) == [second, first]


def test_two_films_may_share_a_tmdb_id(load_films):
    first, second = load_films((1, "Paper Moons (2001)", 11, 50), (2, "Quiet Pier (1999)", 12, 50))
    assert first != second


def test_a_corrected_title_is_the_same_film_but_a_reused_id_is_not(load_films):
    pier, moons, orbit = load_films(
        (1, "Quiet Pier (1999)"), (2, "Paper Moons (2001)"), (3, "Orbit (2010)")
    )
    again = load_films((1, "Quiet Pier, The (2000)"), (2, "Zed One (2001)"), (3, "Orbit 2 (2011)"))
    assert again[0] == pier
    assert not {moons, orbit} & set(again)


def test_the_latest_of_a_persons_ratings_for_a_film_counts(empty_site, tmp_path):
    twins = [(5, "Paper Moons (2001)", "Drama"), (6, "Paper Moons (2001)", "Drama")]
    ratings = [(1, 5, 4.5, 300), (1, 6, 1, 100), (1, 5, 2, 200), (2, 6, 3, 100)]
    loaded = load(empty_site, write_data_set(tmp_path / "set", twins, ratings), quietly)

    crowd = films.crowd(empty_site, film_id(empty_site, 6))
    assert (loaded.film_count, loaded.rating_count) == (1, 2)
    assert {stars for stars, count in crowd.counts.items() if count} == {3, 4.5}


def test_the_starters_facts_attach_to_any_release_and_outlive_it(empty_site, load_films):
    (toy_story,) = load_films((900, "Toy Story (1995)", 114709))
    load_films((1, "Paper Moons (2001)"))
    assert films.film(empty_site, toy_story).facts.directors == ("John Lasseter",)


def test_visitors_and_the_old_model_carry_on_across_a_load(camps_site, tmp_path):
    entries.rate(camps_site, "ada", film_id(camps_site, 3), 4.5)
    before = entries.answers(camps_site, "ada")
    picks_before = picks(camps_site, before)

    other = write_data_set(tmp_path / "other", [(3, "Zed One (2001)", "Horror")], [(1, 3, 1)])
    load(camps_site, other, quietly)

    assert entries.answers(camps_site, "ada") == before
    assert [(pick.film.id, pick.predicted_stars) for pick in picks(camps_site, before)] == [
        (pick.film.id, pick.predicted_stars) for pick in picks_before
    ]
    assert films.search(camps_site, "zed one").close
    with camps_site.database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM ratings")) == 1


def test_a_bad_file_changes_nothing(camps_site, tmp_path):
    before = films.catalogue(camps_site).data_set
    bad = write_data_set(tmp_path / "bad", plain_films(2), [(1, 1, 4), (1, 2, "lots")])
    with pytest.raises(BadInputError, match="line 3"):
        load(camps_site, bad, quietly)
    assert films.catalogue(camps_site).data_set == before


def test_a_load_that_stops_half_way_changes_nothing_and_is_cleared_later(camps_site, tmp_path):
    before = films.catalogue(camps_site).data_set
    renamed = [(n, f"Other {title}", genres) for n, title, genres in plain_films(20)]
    links = [(n, 9_000_000 + n, "") for n in range(1, 21)]
    folder = write_data_set(tmp_path / "next", renamed, two_camps(), links)

    def stop_late(stage, share):
        if share >= 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(camps_site, folder, stop_late)
    assert films.catalogue(camps_site).data_set == before
    assert films.film(camps_site, film_id(camps_site, 1)).title == "Amber"

    load(camps_site, folder, quietly)
    assert films.film(camps_site, film_id(camps_site, 1)).title == "Other Amber"
    with camps_site.database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM data_sets")) == 1


def test_the_2018_release_lands_on_the_starters_films(starter_home, site_at, test_data):
    site = site_at(starter_home)
    before = films.films_by_id(site, films.catalogue(site).audiences)
    loaded = load(site, test_data / "ml-latest-small.zip", quietly)

    after = films.films_by_id(site, films.catalogue(site).audiences)
    old_ids = {film.imdb_id: film.id for film in before.values() if film.imdb_id}
    shared = [film for film in after.values() if film.imdb_id in old_ids]
    assert loaded.person_count == 610
    assert len(shared) > 7000
    assert all(film.id == old_ids[film.imdb_id] for film in shared)


def test_the_times_of_ratings_reach_training(empty_site, tmp_path):
    ratings = [(1, 1, 5, 3 * 86_400 + 7), (1, 2, 4, 0), (2, 1, 3, 20_000 * 86_400)]
    load(empty_site, write_data_set(tmp_path / "set", plain_films(2), ratings), quietly)
    assert gather(empty_site, quietly).data.ratings.days.tolist() == [3, 0, 20_000]
