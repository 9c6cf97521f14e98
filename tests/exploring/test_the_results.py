from dataclasses import replace

import numpy as np
import pytest

from ratefive.domain.films import Facts
from ratefive.services.catalogue.films import film, films_in_order
from ratefive.services.exploring import jobs, results
from ratefive.services.exploring.jobs import explore
from ratefive.services.exploring.pairs import fans_loved
from ratefive.services.exploring.shelf_names import name_of, name_shelves
from ratefive.services.ratings import entries
from ratefive.store import data_sets
from ratefive.web.explore import data_charts
from ratefive_models import persist
from ratefive_models.data import Description
from ratefive_models.lab.exploring import pairs
from ratefive_models.lab.exploring.cluster_study import study_clusters
from ratefive_models.lab.exploring.fact_study import study_facts
from ratefive_models.lab.exploring.results import ShelfProfile
from ratefive_models.lab.exploring.shelves import fit_shelves
from ratefive_models.lab.exploring.statistics import STARS, RatedFilms, summarise
from ratefive_models.lab.facts import FactTable
from tests.models.planted import ratings_of, two_camps, untitled
from tests.support.data_sets import film_id, load_and_train, plain_films, quietly, write_data_set
from tests.support.town import HORROR, TWINS, WESTERNS


def rated_films(films, people):
    ratings = ratings_of(people, len(films))
    counts = np.zeros((len(films), len(STARS)), np.int32)
    np.add.at(counts, (ratings.films, np.rint(2 * ratings.stars).astype(int) - 1), 1)
    return RatedFilms(films, counts, ratings, [()] * len(people))


def test_a_rule_needs_more_than_popularity():
    people = [{0: 5, 1: 4, 2: 5}] * 6 + [{0: 5, 1: 3, 2: 5}] * 2 + [{1: 5, 2: 5}] * 4 + [{2: 5}] * 8
    rules = pairs.fit_rules(ratings_of(people, 3), bool)
    assert rules.partners[0].tolist() == [1, -1, -1, -1, -1]  # everyone loves film 2: no lift
    assert rules.lovers.tolist() == [8, 10, 20]


def test_a_few_raters_in_full_agreement_count_for_less_than_many_in_fair_agreement():
    random = np.random.default_rng(0)
    people = []
    for person, stars in enumerate(random.integers(1, 6, 80).tolist()):
        others = dict(enumerate(random.integers(1, 6, 20).tolist(), start=3))
        people.append({0: stars, 1: stars if person % 3 else 3, **others})
        if person < 6:
            people[-1][2] = stars
    alike = pairs.fit_rated_alike(ratings_of(people, 23), bool)
    assert alike.partners[0, 0] == 1


def test_blocks_of_any_size_find_the_same_partners(monkeypatch):
    random = np.random.default_rng(0)
    ratings = ratings_of([dict(enumerate(random.integers(1, 6, 30))) for _ in range(40)], 30)
    whole = pairs.fit_rated_alike(ratings, bool).partners
    monkeypatch.setattr(pairs, "FILMS_IN_A_BLOCK", 7)
    assert np.array_equal(pairs.fit_rated_alike(ratings, bool).partners, whole)


def test_the_planted_pairs_are_found(town_site):
    explored = results.current(town_site)
    horror, twin = (film(town_site, film_id(town_site, each[0])) for each in (HORROR, TWINS))
    loved = fans_loved(town_site, explored, horror, 5)
    assert [each.genres for each in loved] == [("Horror",)] * 5
    assert fans_loved(town_site, explored, horror, 4, shown=loved[:1]) == loved[1:]
    assert TWINS[1] in [each.movielens_id for each in fans_loved(town_site, explored, twin, 10)]


def test_the_labels_say_what_fans_loved_only_where_ratings_are_thin(town_site):
    explored = results.current(town_site)
    horror = film(town_site, film_id(town_site, HORROR[0]))
    labelled = replace(horror, facts=Facts(fans_love=(film_id(town_site, TWINS[0]),)))
    assert fans_loved(town_site, explored, labelled, 5) == fans_loved(
        town_site, explored, horror, 5
    )
    thin = replace(explored, rules=replace(explored.rules, lovers=explored.rules.lovers.clip(0, 5)))
    for known in (thin, None):
        assert [each.movielens_id for each in fans_loved(town_site, known, labelled, 5)] == [
            TWINS[0]
        ]


def test_the_hobbit_is_rated_like_the_lord_of_the_rings(starter_site):
    explored = results.current(starter_site)
    (hobbit,) = explored.rows_of([film_id(starter_site, 98809)])
    alike = films_in_order(starter_site, explored.ids_of(explored.rated_alike.partners[hobbit]))
    assert any(each.title.startswith("The Lord of the Rings") for each in alike)


def test_the_map_keeps_a_genre_together_and_has_a_place_for_every_rated_film(starter_site):
    explored = results.current(starter_site)
    assert explored.film_map.purity["Children"] > 0.5
    assert len(explored.film_map.landmarks) < len(explored.film_map.places) == 9066
    assert np.abs(explored.film_map.places).max() <= 1


def test_the_starters_shelves_have_plain_and_different_names(starter_site):
    names = results.current(starter_site).shelf_names
    assert len(set(names)) == len(names) == 20
    assert {"Little-known romantic comedies", "Little-known documentaries"} <= set(names)


@pytest.mark.parametrize(
    ("shares", "length", "popularity", "name"),
    [
        ({"War": 1, "Drama": 0.9, "Action": 0.4}, 1.1, 0.9, "Long, well-known war dramas"),
        ({"Children": 0.9, "Animation": 0.7}, 0, 0, "Animated family films"),
        ({"Drama": 1, "Comedy": 1}, 0, -1, "Little-known comedy-dramas"),
        ({"Western": 0.5, "Musical": 0.4}, 0, 0, "Westerns and musicals"),
        ({"R&B": 1, "Sci-Fi": 0.9}, 0, 1, "Well-known R&B sci-fi films"),
        ({}, -1, 0, "Short films"),
        ({"Drama": 0.1}, 0, 0, "Films"),
    ],
)
def test_a_shelf_is_named_from_what_sets_it_apart(shares, length, popularity, name):
    assert name_of(ShelfProfile(shares, length, popularity), "films") == name


def test_one_fan_cannot_make_a_film_the_best(town_site):
    explored = results.current(town_site)
    assert explored.ids_of([np.argmax(explored.stats.means)]) == [film_id(town_site, 81)]
    assert film_id(town_site, 81) not in explored.best_ids(town_site, 5)


def test_the_groups_lean_as_planted(town_site):
    genre_biases = results.current(town_site).stats.genre_biases
    assert genre_biases["gender: female"]["Horror"] == pytest.approx(1.5, abs=0.2)
    assert genre_biases["age: 56 or over"]["Horror"] == pytest.approx(-1.5, abs=0.2)
    assert genre_biases["occupation: retired"]["Drama"] == pytest.approx(0, abs=0.2)


def test_a_group_that_rated_only_rare_genres_gets_no_chart(town_site):
    stats = results.current(town_site).stats
    genres = [f"Genre {number}" for number in range(data_charts.MOST_GENRES + 1)]
    biases = {"gender: female": {genres[-1]: 0.5}, "age: under 18": {genres[0]: 0.5}}
    stats = replace(stats, by_genre=dict.fromkeys(genres), genre_biases=biases)
    assert [chart.title for chart in data_charts.of_people(stats)] == ["Genres by age"]


def test_a_large_data_set_is_counted_in_full_but_only_a_sample_is_read(town_site, monkeypatch):
    whole, read, asked = results.current(town_site), data_sets.read_ratings, []
    monkeypatch.setattr(jobs, "SAMPLED_RATINGS", whole.stats.audience.sum() / 2)
    monkeypatch.setattr(data_sets, "read_ratings", lambda *to: asked.extend(to[2]) or read(*to))
    sampled = explore(town_site, quietly)
    assert len(asked) == pytest.approx(whole.person_count / 2, abs=1)
    assert sampled.stats.star_counts == whole.stats.star_counts
    assert np.array_equal(sampled.stats.means, whole.stats.means)
    assert sampled.stats.genre_biases["gender: female"]["Horror"] == pytest.approx(1.5, abs=0.3)


def test_facts_that_repeat_each_other_are_inflated():
    random = np.random.default_rng(0)
    years, budgets = random.integers(1950, 2000, 60), np.exp(random.normal(16, 1, 60))
    films = [
        Description("", year, budget=int(budget), revenue=int(budget * random.uniform(2, 2.5)))
        for year, budget in zip(years.tolist(), budgets, strict=True)
    ]
    rated = rated_films(films, [dict(enumerate((years - 1940) / 12))] * 5)
    facts = FactTable.of(films)
    study = study_facts(facts, summarise(rated, facts))
    assert study.names == ["year", "budget", "revenue"]
    assert study.with_stars[0] == pytest.approx(1, abs=0.02)  # stars are counted in halves
    assert study.inflations[0] < 1.2 < 50 < study.inflations[1]


def test_visitors_ratings_are_never_counted(town_site):
    before = persist.take_apart(results.current(town_site))
    for visitor in range(8):
        for each in (HORROR[0], WESTERNS[0], 81):
            entries.rate(town_site, f"visitor {visitor}", film_id(town_site, each), 5)
    np.testing.assert_equal(persist.take_apart(explore(town_site, quietly)), before)


@pytest.mark.parametrize("ratings", [[(1, 1, 4)], [(p, f, 4) for p in (1, 2) for f in range(1, 6)]])
def test_the_smallest_data_sets_have_pages_too(client, camps_site, tmp_path, ratings):
    load_and_train(camps_site, write_data_set(tmp_path / "tiny", plain_films(5), ratings))
    explore(camps_site, quietly)
    pages = ("/explore", "/explore/shelves", "/explore/shelves/1", "/explore/data", "/films/1")
    for path in pages:
        page = client.get(path)
        assert (page.status_code, "Setting the scene" in page.text) == (200, False)


def test_every_clustering_is_scored_and_k_means_finds_the_genres(town_site):
    study = results.CLUSTER_REPORTS.latest(town_site).study
    scored = {each.method: each for each in study.clusterings}
    assert {*scored, *study.left_out} == {
        *("k-means", "ward", "complete", "average", "single", "dbscan", "k-prototypes")
    }
    genres = np.minimum(study.films // 20, 3)
    assert len(set(zip(study.labels[0], genres, strict=True))) == scored["k-means"].clusters
    curve = study.elbows["k-means"]
    assert curve.x[curve.elbow] in (4, 6)


def test_a_catalogue_of_a_few_kinds_is_clustered_without_k_prototypes():
    films = [Description("", genres=(genre,)) for genre in "ABCD" * 50]
    rated = rated_films(films, [dict.fromkeys(range(200), 4)])
    study = study_clusters(FactTable.of(films), rated, quietly)
    assert list(study.left_out) == ["k-prototypes"]
    assert (study.clusterings[0].clusters, study.clusterings[0].balance) == (4, pytest.approx(1))


def test_without_genres_a_shelf_holds_what_the_same_people_like():
    films = untitled(20)
    rated = rated_films(films, two_camps())
    shelves = fit_shelves(FactTable.of(films), rated)
    assert np.array_equal(shelves.shelf_of == shelves.shelf_of[0], np.arange(20) < 10)
    names = name_shelves(shelves, films, rated.audience(), "books")
    assert sorted(names) == ["Books like Film0x", "Books like Film10x"]
