"""Holds the labelled films to their rules, so that anyone can add or mend one safely."""

import json
import re
from collections import Counter, defaultdict

import pytest
from pydantic import ValidationError

from ratefive.domain import origins
from ratefive.domain.title_keys import name_key, respelt
from ratefive.formats.movielens import read_data_set
from ratefive.starter import RATINGS_ARCHIVE, read_facts
from ratefive.starter.labels import LABELS_FOLDER, FilmLabel, Motif, read_labels
from tests.support.processes import ROOT

# Real languages and countries that no film in the starter's Wikidata extract has.
NEW_NAMES = {"Kannada", "Uganda"}


@pytest.fixture(scope="module")
def labels():
    return read_labels()


@pytest.fixture(scope="module")
def catalogue():
    return read_data_set(RATINGS_ARCHIVE).films


def name(film):
    return f"{film.title} ({film.year})"


def title_keys(film):
    return {name_key(respelt(title)) for title in (film.title, *film.other_titles)}


def repeated(values):
    return [value for value, count in Counter(values).items() if value and count > 1]


@pytest.mark.parametrize("path", sorted(LABELS_FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_file_has_its_own_years_in_order_and_no_empty_fields(path):
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    for line in lines:
        film = FilmLabel.model_validate(line)
        period = film.year if film.year >= 2000 else f"{film.year // 10}0s"
        assert path.name == f"{period}.jsonl", name(film)
        assert line == film.model_dump(mode="json", exclude_defaults=True)
    order = [(line["year"], line["title"].casefold()) for line in lines]
    assert order == sorted(order)


@pytest.mark.parametrize(
    "fault",
    [
        {"rating": 5},
        {"moods": {"sleepy": 1}},
        {"seen": 10},
        {"imdb_id": "133093"},
        {"series_place": 2},
    ],
)
def test_a_faulty_line_is_refused(tmp_path, fault):
    (tmp_path / "2020.jsonl").write_text(json.dumps({"title": "Low Tide", "year": 2020} | fault))
    with pytest.raises(ValidationError):
        read_labels(tmp_path)


def test_no_film_is_labelled_twice(labels):
    assert repeated(film.imdb_id for film in labels) == []
    assert repeated(film.tmdb_id for film in labels) == []
    namesakes = defaultdict(list)
    for film in labels:
        namesakes[name_key(respelt(film.title), keep_article=True), film.year].append(film)
    for films in (films for films in namesakes.values() if len(films) > 1):
        # Two films of 2023 are called Leo: only ids and directors tell such films apart.
        assert all(film.imdb_id and film.directors for film in films), name(films[0])
        assert repeated(director for film in films for director in film.directors) == []


def test_a_film_that_is_not_added_is_that_starter_film(labels, catalogue):
    titles = {film.imdb_id: title_keys(film) for film in catalogue}
    years = {film.imdb_id: film.year for film in catalogue}
    for film in (film for film in labels if not film.added):
        assert film.imdb_id in titles, name(film)
        assert title_keys(film) & titles[film.imdb_id] or film.year == years[film.imdb_id]
        assert (film.genres, film.fans_love, film.tmdb_id) == ((), (), None), name(film)


def test_no_added_film_is_a_starter_film(labels, catalogue):
    ids = {each for film in catalogue for each in (film.imdb_id, film.tmdb_id) if each}
    titles = {(key, film.year) for film in catalogue for key in title_keys(film)}
    for film in (film for film in labels if film.added):
        assert ids.isdisjoint((film.imdb_id, film.tmdb_id)), name(film)
        years = (film.year - 1, film.year, film.year + 1)
        near = {(key, year) for key in title_keys(film) for year in years}
        assert titles.isdisjoint(near), name(film)
        assert film.genres, name(film)


def test_every_motif_can_be_drawn():
    template = (ROOT / "templates/covers/motifs.html").read_text("utf-8")
    assert set(Motif.__args__) <= set(re.findall(r"macro (\w+)\(p, dice\)", template))


def test_fans_love_names_exactly_one_other_film(labels, catalogue):
    labelled = {film.imdb_id for film in labels}
    unlabelled = [film for film in catalogue if film.imdb_id not in labelled]
    # Of two films with one title and year, the labelled one is meant.
    films_named = {**Counter(map(name, unlabelled)), **Counter(map(name, labels))}
    for film in labels:
        assert [each for each in film.fans_love if films_named.get(each) != 1] == [], name(film)
        assert repeated([name(film), *film.fans_love]) == []


def test_a_series_has_one_spelling_and_no_place_twice(labels):
    spellings = {film.series for film in labels if film.series}
    assert repeated(name_key(each.removesuffix(" Trilogy")) for each in spellings) == []
    assert repeated((film.series, film.series_place) for film in labels if film.series_place) == []


def test_languages_and_countries_are_spelt_as_in_the_menus(labels):
    facts = read_facts().values()
    languages = tuple({film.language for film in labels if film.language})
    countries = tuple({film.country for film in labels if film.country})
    assert origins.languages(languages) == languages
    assert origins.countries(countries) == countries
    assert set(languages) - {each for film in facts for each in film.languages} <= NEW_NAMES
    assert set(countries) - {each for film in facts for each in film.countries} <= NEW_NAMES
