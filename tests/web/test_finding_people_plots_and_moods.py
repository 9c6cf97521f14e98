import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratefive.domain.films import Facts, Source
from ratefive.services.catalogue import people
from ratefive.services.catalogue.search import find
from ratefive.services.datasets.loading import load
from ratefive.services.recommending.similar import similar_titles
from ratefive.services.site import open_site
from ratefive.services.training.trainer import train
from ratefive.settings import Settings
from ratefive.store.films import put_facts
from ratefive.web import create_app
from ratefive_models.content.search_words import terms
from tests.support.accounts import send
from tests.support.data_sets import film_id, plain_films, quietly, two_camps, write_data_set
from tests.support.pages import film, films_on, rate, words_of

IDA, ODD = "Ida del Río", "<b>A/B</b> & Co?"
FILMS = [
    *plain_films(20),
    (21, "Feel So Good (2001)", "Drama"),
    (22, "Orbit (1994)", "Sci-Fi"),
    (23, "Cosy Corner (2003)", "Drama"),
    (24, "The Amber (2004)", "Drama"),
    (25, "Max Orrin: A Life (2005)", "Documentary"),
    (26, "Long Road (1996)", "Comedy|Drama|Romance"),
    (27, "Two Left Feet (1997)", "Comedy|Romance"),
]
FACTS = {
    1: Facts(cast=(IDA, ODD), moods={"uplifting": 2, "scary": 1}, min_age=17),  # Amber
    2: Facts(moods={"uplifting": 3, "cosy": 2}, min_age=0),  # Birch
    3: Facts(premise="Two dancers are stranded in a lighthouse.", min_age=13),  # Cedar
    4: Facts(keywords=("beekeeping",), language="Korean", moods={"slow": 3}),  # Dune
    5: Facts(premise="A hitman survives a shipwreck."),  # Ember
    11: Facts(directors=(IDA,), cast=("Max Orrin",), min_age=8),  # Kelp
    12: Facts(leads=("Max Orrin",), keywords=("smugglers",)),  # Lagoon
    26: Facts(moods={"funny": 1, "romantic": 2, "light": 1}, seen=9, regard=9),  # Long Road
    27: Facts(moods={"funny": 3, "romantic": 2, "light": 1}, seen=8, regard=9),  # Two Left Feet
    21: Facts(premise="Max meets Orri, a sailor, in 1931."),  # Feel So Good
    22: Facts(leads=(IDA,), moods={"slow": 2, "melancholic": 2}),  # Orbit, which nobody has rated
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = open_site(Settings(home=tmp_path_factory.mktemp("home")))
    load(site, write_data_set(tmp_path_factory.mktemp("set"), FILMS, two_camps()), quietly)
    facts = {film_id(site, number): own for number, own in FACTS.items()}
    with site.database.writing() as connection:
        put_facts(connection, Source.LABELS, facts)
    train(site, {}, quietly)
    yield site
    site.database.close()


@pytest.fixture
def client(site):
    app = create_app(site.settings)
    yield app.test_client()
    app.extensions["site"].database.close()


def titles(films):
    return [each.title for each in films]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("ida del rio", ["Kelp", "Orbit", "Amber"]),
        ("Del Río", ["Kelp", "Orbit", "Amber"]),
        ("films with Ida del Rio", ["Kelp", "Orbit", "Amber"]),
        ("movies with Orrin", ["Lagoon", "Kelp"]),
        ("ida del rio sci-fi", ["Orbit"]),
        ("a dancer stuck in some lighthouse", ["Cedar"]),
        ("ship with an assassin", ["Ember"]),
        ("korean beekeepers", ["Dune"]),
        ("feel good", ["Birch", "Amber", "Feel So Good"]),
        ("feel good, not too scary", ["Birch"]),
        ("something cozy", ["Birch"]),
        ("cosy", ["Cosy Corner", "Birch"]),
        ("amber", ["Amber", "The Amber"]),
        ("the amber", ["The Amber", "Amber"]),
        ("the amber 1981", ["Amber", "The Amber"]),
        ("the birch", ["Birch"]),
        ("max orrin", ["Lagoon", "Kelp", "Max Orrin: A Life"]),
        ("orrian", ["Lagoon", "Kelp", "Max Orrin: A Life"]),
        ("90s romcom", ["Two Left Feet", "Long Road"]),
        ("slow wistful 90s science fiction", ["Orbit"]),
    ],
)
def test_what_was_meant_comes_first(site, typed, first):
    found = find(site, typed)
    assert (titles(found.films)[: len(first)], found.close) == (first, True)


@pytest.mark.parametrize("typed", ["ida del r", "ida del roi"])
def test_an_unfinished_or_misspelt_name_is_guessed(site, typed):
    assert find(site, typed).person == IDA


def test_a_guessed_name_comes_before_a_plot_with_its_words(site):
    assert find(site, "max orri").person == "Max Orrin"


@pytest.mark.parametrize(
    ("typed", "only"),
    [
        ("ida del rio 1994", "Orbit"),
        ("1994 del rio", "Orbit"),
        ("ida del roi 1994", "Orbit"),
        ("sci-fi 1994", "Orbit"),
        ("sailor 2001", "Feel So Good"),
        ("sailor 1931", "Feel So Good"),
        ("ida del rio max orrin", "Kelp"),
        ("Max Orrin and Ida del Río", "Kelp"),
        ("ida del rio orrin", "Kelp"),
        ("del rio sci-fi", "Orbit"),
        ("smugglers with orrin", "Lagoon"),
        ("Orrin's smugglers", "Lagoon"),
        ("rio orrin", "Kelp"),
    ],
)
def test_a_year_a_word_or_a_second_name_narrows_a_search(site, typed, only):
    assert titles(find(site, typed).films) == [only]


@pytest.mark.parametrize("typed", ["films like Kelp", "something similar to kelp 1991"])
def test_films_like_a_title_are_its_similar_titles(site, typed):
    alike = similar_titles(site, film_id(site, 11), 3)
    assert len(alike) == 3
    assert find(site, typed, 3).films == alike


@pytest.mark.parametrize("typed", ["smugglers without Orrin", "not Max Orrin", "nothing like Kelp"])
def test_a_name_after_a_negation_is_not_what_was_asked_for(site, typed):
    found = find(site, typed, 3)
    assert found.person is None
    assert found.films != similar_titles(site, film_id(site, 11), 3)


@pytest.mark.parametrize("typed", ["qzxv", "blorp lighthouse fnord", "something", "%", "cosy qzxv"])
def test_nonsense_finds_nothing(site, typed):
    found = find(site, typed)
    assert (found.films, found.close) == ([], False)


@pytest.mark.parametrize(
    ("typed", "suiting"),
    [
        ("Amber", []),
        ("Orbit 1994", []),
        ("Birch", ["Birch"]),
        (IDA, ["Kelp"]),
        ("orrin smugglers", []),
        ("films like Kelp", ["Birch"]),
        ("feel good", ["Birch"]),
        ("dancers in a lighthouse", []),
    ],
)
def test_an_age_leaves_out_older_and_unknown_films(site, typed, suiting):
    assert titles(find(site.limited_to(8), typed).films) == suiting


@pytest.mark.parametrize(
    ("typed", "is_limited"),
    [("Amber", True), ("dancers in a lighthouse", True), ("Birch", False), ("qzxv", False)],
)
def test_an_age_that_hides_the_best_match_is_the_only_advice(client, typed, is_limited):
    rate(client, {2: 5})
    send(client, "/account/age", age=8)
    words = words_of(client.get(f"/search?q={typed}"))
    assert ("limits these results" in words) == is_limited
    assert ("The catalogue ends" in words) != is_limited


def test_an_age_holds_on_a_persons_page(site):
    assert titles(people.page(site.limited_to(8), IDA, {}).new) == ["Kelp"]


@given(st.lists(st.sampled_from(["not", "slow", "90s", IDA, "dancer"]) | st.text(max_size=12)))
def test_any_words_find_no_film_twice(site, words):
    ids = [each.id for each in find(site, " ".join(words)[:200], count=3).films]
    assert len(set(ids)) == len(ids) <= 3


@pytest.mark.parametrize(
    "forms", ["dance dances dancer dancing", "spy spies spying", "rob robbed robbers", "kid child"]
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


@pytest.mark.parametrize("path", ["/search", "/search/suggestions"])
def test_a_name_links_to_the_persons_page(client, path):
    assert 'href="/people/Ida%20del%20R%C3%ADo"' in client.get(f"{path}?q=del rio").text


def test_the_api_finds_a_mood(client):
    assert client.get("/api/v1/films?q=something cosy").json["films"][0]["title"] == "Birch"


@pytest.mark.parametrize(("loved", "hated"), [(1, 11), (11, 1)])
def test_a_persons_films_are_ranked_for_the_visitor(client, loved, hated):
    rate(client, {loved + n: 5 for n in range(1, 9)} | {hated + n: 1 for n in range(1, 9)})
    shown = films_on(client.get(f"/people/{IDA}"), "row")
    assert shown.index(film(client, loved)) < shown.index(film(client, hated))
    rate(client, {loved: 5})
    assert films_on(client.get(f"/people/{IDA}"), "row")[-1] == film(client, loved)


def test_a_long_career_is_paged(client, monkeypatch):
    monkeypatch.setattr(people, "FILMS_ON_A_PAGE", 2)
    first, second = (films_on(client.get(f"/people/{IDA}?page={n}"), "row") for n in (1, 2))
    assert sorted(first + second) == sorted(film(client, n) for n in (1, 11, 22))


def test_a_name_stays_text_and_an_unknown_one_is_not_found(client):
    page = client.get("/people/%3Cb%3EA/B%3C/b%3E%20%26%20Co%3F")
    assert "<b>" not in page.text
    assert ODD in words_of(page)
    assert client.get("/people/Nobody Here").status_code == 404
