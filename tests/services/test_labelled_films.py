import csv
import gzip

import pytest

from ratefive import starter
from ratefive.domain.films import Facts, Film, Source
from ratefive.domain.origins import main_languages
from ratefive.domain.title_keys import name_key
from ratefive.services.catalogue import films
from ratefive.services.datasets import replacing
from ratefive.services.datasets.loading import load
from ratefive.services.jobs import preparing
from ratefive.services.jobs.readiness import is_ready, lacks_labels
from ratefive.services.matching.labelled import label_films
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from ratefive.services.recommending.steering import Steering
from ratefive.services.training import snapshots
from ratefive.starter import labels
from ratefive.starter.labels import FilmLabel
from ratefive.store import films as stored_films
from tests.support.data_sets import film_id, plain_films, quietly, two_camps, write_data_set
from tests.support.pages import words_of
from tests.support.personal_files import bring, letterboxd, load_with, said

ME = "me"
AMBER = FilmLabel(title="Amber", year=1981, imdb_id="tt9000001", language="Polish", min_age=0)
ORBIT = FilmLabel(
    title="Orbit",
    year=2019,
    added=True,
    genres=("Sci-Fi",),
    language="Korean",
    min_age=13,
    premise="A mechanic is left behind on a failing station.",
    moods={"slow": 1, "tense": 3},
    seen=8,
    fans_love=("Amber (1981)", "Birch (1982)", "Unheard Of (1950)"),
)


@pytest.fixture
def upgrade(camps_site, monkeypatch):
    """Starts a version with these labels, whose starter is the two camps."""
    monkeypatch.setattr(starter, "NAME", films.current_data_set(camps_site).name)

    def start(*labelled):
        monkeypatch.setattr(labels, "read_labels", lambda: list(labelled))
        monkeypatch.setattr(labels, "digest", lambda: repr(labelled))
        assert lacks_labels(camps_site)
        preparing.prepare(camps_site, quietly)
        assert not lacks_labels(camps_site)

    return start


def found(site, text):
    return films.search(site, text).films[0]


def film(number, title, year, imdb_id=None):
    return Film(number, title, year, (), imdb_id=imdb_id)


@pytest.mark.parametrize(
    ("known", "labelled"),
    [
        ([film(1, "Bursztyn", 1980, "tt9000001")], {1}),
        ([film(1, "AMBER", 1981)], {1}),
        ([film(1, "Amber", 1981, "tt9000002")], set()),
        ([film(1, "Amber", 1982)], set()),
        ([film(1, "Amber", 1981), film(2, "Amber", 1981)], set()),
        ([film(1, "Amber", 1981), film(2, "Amber", 1981, "tt9000001")], {2}),
    ],
)
def test_a_label_goes_by_id_or_else_by_title_and_year_but_never_to_a_namesake(known, labelled):
    assert set(label_films([AMBER], known).facts) == labelled


def test_a_film_that_two_labels_could_mean_gets_neither():
    twins = [AMBER, AMBER.model_copy(update={"imdb_id": "tt9000002"})]
    assert label_films(twins, [film(1, "Amber", 1981)]).facts == {}


def test_sources_are_believed_in_order_and_the_stricter_age_wins():
    label = Facts(
        runtime=90, language="Polish", leads=("Zofia",), countries=("Poland",), min_age=8,
        premise="Ours.",
    )  # fmt: skip
    extract = Facts(
        runtime=200, languages=("English", "Polish"), cast=("Adam", "Zofia"),
        countries=("Ireland", "Poland"), min_age=13,
    )  # fmt: skip
    stated = {Source.LABELS: label.known(), Source.STARTER: extract.known()}
    amber = film(1, "Amber", 1981).described_by(stated)
    assert (amber.facts.runtime, amber.facts.min_age) == (90, 13)
    assert (amber.facts.cast, amber.facts.countries) == (("Zofia", "Adam"), ("Poland", "Ireland"))
    assert main_languages(amber.facts) == ("Polish",)
    assert (amber.facts.summary, amber.summary_source) == ("Ours.", Source.LABELS)
    amber = amber.described_by(stated | {Source.WIKIPEDIA: {"summary": "Theirs."}})
    assert (amber.facts.summary, amber.summary_source) == ("Theirs.", Source.WIKIPEDIA)


def test_a_person_has_one_spelling_in_a_films_credits():
    label = Facts(directors=("Han Su Min",), leads=("Zoé Roe",))
    extract = Facts(writers=("Han Su-min",), cast=("Joe Roe", "Zoe Roe"))
    stated = {Source.LABELS: label.known(), Source.STARTER: extract.known()}
    facts = film(1, "Amber", 1981).described_by(stated).facts
    assert (facts.writers, facts.cast) == (("Han Su Min",), ("Zoé Roe", "Joe Roe"))


def test_an_upgrade_adds_films_matches_kept_rows_and_needs_no_training(camps_site, upgrade):
    bring(camps_site, ME, letterboxd(("2020-01-01", "Orbit", 2019, 4)))
    scores = snapshots.in_service(camps_site).record.scores
    upgrade(AMBER, ORBIT)
    orbit = found(camps_site, "orbit")
    assert orbit.facts.fans_love == (film_id(camps_site, 1), film_id(camps_site, 2))
    assert found(camps_site, "amber").facts.min_age == 0
    assert said(camps_site, ME) == {"Orbit 2019": 4}
    assert orbit.id in snapshots.model_in_service(camps_site).film_ids
    assert snapshots.in_service(camps_site).record.scores == scores
    with camps_site.database.reading() as connection:
        assert orbit.id not in stored_films.with_summary(connection)


def test_a_mended_film_keeps_its_id_and_a_withdrawn_label_goes(camps_site, upgrade):
    upgrade(AMBER, ORBIT)
    before = found(camps_site, "orbit").id
    upgrade(ORBIT.model_copy(update={"title": "Low Orbit", "year": 2020, "imdb_id": "tt9000099"}))
    (orbit,) = films.search(camps_site, "orbit").films
    assert (orbit.id, orbit.title, orbit.year) == (before, "Low Orbit", 2020)
    assert orbit.imdb_id == "tt9000099"
    assert found(camps_site, "amber").facts.language is None


def test_an_upgrade_that_was_cut_off_is_done_again(camps_site, upgrade, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(preparing, "publish_facts", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            upgrade(ORBIT)
    assert is_ready(camps_site)
    upgrade(ORBIT)
    (orbit,) = films.search(camps_site, "orbit").films
    assert orbit.id in snapshots.model_in_service(camps_site).film_ids


def test_added_films_stay_through_later_loads_and_upgrades(camps_site, upgrade, tmp_path):
    upgrade(ORBIT)
    load_with(camps_site, tmp_path / "later", "Orbit (2019)")
    upgrade(ORBIT, FilmLabel(title="Perigee", year=2024, added=True))
    assert [each.movielens_id for each in films.search(camps_site, "orbit").films] == [31]
    assert found(camps_site, "perigee").title == "Perigee"


def test_another_data_set_is_labelled_but_gains_no_films(empty_site, tmp_path):
    listed = [*plain_films(30), (31, "Spirited Away (2001)", "Drama"), (32, "Leo (2023)", "Drama")]
    load(empty_site, write_data_set(tmp_path / "own", listed, two_camps()), quietly)
    assert len(films.catalogue(empty_site).films) == 32
    assert not lacks_labels(empty_site)
    assert found(empty_site, "spirited away").facts.language == "Japanese"
    assert found(empty_site, "leo").facts.language is None


def test_pages_and_the_api_say_what_is_labelled(camps_site, upgrade, client):
    upgrade(ORBIT)
    orbit = found(camps_site, "orbit")
    page = words_of(client.get(f"/films/{orbit.id}"))
    assert f"{ORBIT.premise} Model-labelled" in page
    assert "are an estimate" in page
    assert "2019 · In Korean" in words_of(client.get("/search?q=orbit"))
    given = client.get("/api/v1/films?q=orbit").json["films"][0]
    assert (given["language"], given["min_age"], given["moods"]) == (
        "Korean",
        13,
        ["tense", "slow"],
    )
    assert given["summary_credit"]["text"].startswith("Model-labelled")


@pytest.mark.parametrize(
    ("text", "year"),
    [("Parasite", 2019), ("Dune", 2021), ("Joker", 2019), ("Barbie", 2023), ("Lion King", 1994)],
)
def test_search_finds_first_the_film_that_people_mean_today(starter_site, text, year):
    assert found(starter_site, text).year == year


def test_the_starter_has_every_label_after_its_own_films(starter_site):
    known = films.films_by_id(starter_site, films.catalogue(starter_site).audiences).values()
    every = labels.read_labels()
    assert sum(1 for each in known if each.summary_source is Source.LABELS) == sum(
        1 for each in every if each.premise
    )
    added = [each.id for each in known if not each.movielens_id]
    assert len(added) == sum(each.added for each in every)
    assert min(added) == max(each.id for each in known if each.movielens_id) + 1


def test_ml_32m_over_the_starter_doubles_no_film_and_loses_none(
    site_at, starter_home, test_data, tmp_path
):
    site, folder = site_at(starter_home), tmp_path / "large"
    folder.mkdir()
    for name in ("movies", "links"):
        packed = (test_data / "films" / f"ml-32m-{name}.csv.gz").read_bytes()
        (folder / f"{name}.csv").write_bytes(gzip.decompress(packed))
    with (folder / "ratings.csv").open("w", newline="") as file:
        ratings = [(p, f, 1 + (p + f) % 5, 0) for p in range(1, 21) for f in range(1, 31)]
        csv.writer(file).writerows([("userId", "movieId", "rating", "timestamp"), *ratings])
    before = films.films_by_id(site, films.catalogue(site).audiences).values()
    labelled, last_id = (
        [each.id for each in before if each.facts.premise],
        max(e.id for e in before),
    )
    for text in ("Parasite", "Dune 2021", "Oppenheimer", "Poor Things", "Anora"):
        entries.rate(site, ME, found(site, text).id, 5)
    rated = entries.answers(site, ME)

    replacing.load_and_train(site, folder, quietly)

    # A double is a new film with the name and year, or the TMDB id, of a labelled one.
    def marks(film):
        titles = (film.title, *film.other_titles)
        names = {(name_key(title, keep_article=True), film.year) for title in titles}
        return (names | {film.tmdb_id}) - {None}

    new = [each for each in films.catalogue(site, latest=True).films.values() if each.id > last_id]
    new_marks = set().union(*map(marks, new))
    after = films.films_by_id(site, labelled).values()
    assert [each.title for each in after if not each.movielens_id and marks(each) & new_marks] == []
    assert all(each.facts.premise for each in after)
    assert found(site, "Shiki-Jitsu").imdb_id is None  # the release has another Ritual, of 2002
    assert entries.answers(site, ME) == rated
    assert found(site, "Parasite").id in rated
    recent = picks(site, rated, steering=Steering(year_from=2024))
    assert [pick.film.year >= 2024 for pick in recent] == [True] * 5
