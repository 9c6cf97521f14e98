import gzip
import json

import pytest

from ratefive.formats import wikidata
from ratefive.formats.wikidata_items import read_items
from tests.support.wikibase import HOUR, MINUTE, RDFS, UNKNOWN, WD, WDT, Quantity, text
from tests.support.wikimedia import DOLLAR, StandIn

PG, PG_13, R, BRITISH_U, BRITISH_15 = (
    WD[each] for each in ("Q18665334", "Q18665339", "Q18665344", "Q23301853", "Q4550895")
)
TOMATOES, METACRITIC, FILM_SERIES = WD.Q105584, WD.Q150248, WD.Q24856


@pytest.fixture
def graph():
    return StandIn()


@pytest.fixture
def film(graph):
    return graph.add_film(1, "Amber", "2026-05-01")


def item_in(graph, imdb_id="tt9000001"):
    reply = graph.select({"query": wikidata.facts_query([imdb_id])})
    return read_items(wikidata.read_answer(reply))[imdb_id]


def test_names_for_all_languages_count_but_english_ones_come_first(graph):
    film = graph.add_film(1, "Ámbar", language="mul")
    both = graph.state(graph.named("Yan Li"), (RDFS.label, text("Li Yan", "mul")))
    graph.state(film, (WDT.P57, graph.named("Ida Roe", "mul")), (WDT.P161, both))
    graph.state(film, (WDT.P58, graph.named("Jean Roux", "fr")))
    item = item_in(graph)
    assert item.film.title == "Ámbar"
    assert (item.facts.directors, item.facts.cast) == (("Ida Roe",), ("Yan Li",))
    assert item.facts.writers == ()


def test_deprecated_unknown_and_absent_values_say_nothing(graph, film):
    before = item_in(graph)
    series = graph.state(graph.named("Gems"), (WDT.P31, FILM_SERIES))
    wrong = {"P57": graph.named("Ida Roe"), "P1657": R, "P179": series, "P444": "90%"}
    wrong |= {"P2047": Quantity(60, MINUTE), "P2142": Quantity(9_000, DOLLAR), "P1476": text("X")}
    for name, value in wrong.items():
        graph.claim(film, name, value, "deprecated", [("P447", TOMATOES)])
        graph.claim(film, name, UNKNOWN)
        graph.claim(film, name, None)
    assert item_in(graph) == before


def test_an_extended_cut_never_gives_the_runtime(graph, film):
    graph.claim(film, "P2047", Quantity(190, MINUTE), "preferred", [("P518", graph.named("cut"))])
    assert item_in(graph).facts.runtime is None
    graph.claim(film, "P2047", Quantity(170, MINUTE))
    graph.claim(film, "P2047", Quantity("1.5", HOUR), qualifiers=[("P518", WD.Q26225765)])
    assert item_in(graph).facts.runtime == 90


@pytest.mark.parametrize(
    ("us", "british", "age"),
    [(None, None, None), (None, BRITISH_U, 0), (PG, BRITISH_U, 8), (PG_13, BRITISH_15, 15)],
)
def test_the_strictest_certificate_gives_the_age(graph, film, us, british, age):
    graph.state(film, (WDT.P1657, us), (WDT.P2629, british))
    assert item_in(graph).facts.min_age == age


def test_the_series_is_the_films_own_and_no_list_of_the_best(graph, film):
    for name, kind, place in (
        ("100 Greatest Films", WD.Q13406463, "1"),
        ("Jewel Universe", FILM_SERIES, "14"),
        ("Gems film series", FILM_SERIES, "2"),
    ):
        series = graph.state(graph.named(name), (WDT.P31, kind))
        graph.claim(film, "P179", series, qualifiers=[("P1545", place)])
    facts = item_in(graph).facts
    assert (facts.series, facts.series_place) == ("Gems", 2)


def test_of_several_languages_only_a_preferred_one_is_the_main_one(graph, film):
    graph.state(film, (WDT.P364, graph.named("English")), (WDT.P364, graph.named("French")))
    assert item_in(graph).facts.language is None
    graph.claim(film, "P364", graph.named("Korean"), "preferred")
    assert item_in(graph).facts.language == "Korean"


@pytest.mark.parametrize(
    ("scores", "grade"),
    [
        ([(TOMATOES, "97%"), (METACRITIC, "98/100")], 9),
        ([(TOMATOES, "88%"), (TOMATOES, "7.4/10"), (METACRITIC, "75/100")], 7),
        ([(TOMATOES, "4%"), (WD.Q404, "10/10")], 1),
        ([(TOMATOES, "fresh"), (METACRITIC, "75/10"), (METACRITIC, "3/0")], None),
    ],
)
def test_the_mean_review_score_gives_the_regard(graph, film, scores, grade):
    for reviewer, score in scores:
        graph.claim(film, "P444", score, qualifiers=[("P447", reviewer)])
    assert item_in(graph).facts.regard == grade


@pytest.mark.parametrize(
    ("year", "sitelinks", "grade"), [(2026, 0, 1), (2026, 30, 5), (2026, 90, 9), (1950, 90, 8)]
)
def test_sitelinks_say_how_widely_a_film_is_seen(graph, year, sitelinks, grade):
    graph.add_film(1, "Amber", f"{year}-05-01", sitelinks=sitelinks)
    assert item_in(graph).facts.seen == grade


def test_the_article_is_the_english_one(graph, film):
    graph.link_article(film, "Ambre", "fr")
    graph.link_article(film, "Amber & Café? (100% film)")
    assert item_in(graph).facts.article == "Amber & Café? (100% film)"


@pytest.mark.parametrize(
    ("item", "imdb_id", "title", "year", "runtime", "age", "revenue"),
    [
        ("Q184843", "tt0083658", "Blade Runner", 1982, 112, 17, 41_722_424),
        ("Q25188", "tt1375666", "Inception", 2010, 148, 13, 836_848_102),
        ("Q83495", "tt0133093", "The Matrix", 1999, 136, 17, 467_222_728),
    ],
)
def test_recorded_films_are_read(
    graph, test_data, item, imdb_id, title, year, runtime, age, revenue
):
    recording = test_data / "services" / f"wikidata-{item}.json.gz"
    graph.load(json.loads(gzip.decompress(recording.read_bytes())))
    graph.state(WD.Q1210827, (RDFS.label, text("The Matrix series")), (WDT.P31, FILM_SERIES))
    found = item_in(graph, imdb_id)
    facts = found.facts
    assert (found.is_film, found.film.title, found.film.year) == (True, title, year)
    assert (facts.runtime, facts.min_age, facts.revenue) == (runtime, age, revenue)
    assert (facts.article, facts.wikidata_id) == (title, item)
    assert (facts.series, facts.series_place) == ((title, 1) if item == "Q83495" else (None, None))
    assert min(facts.seen, facts.regard) >= 7
    for query in (wikidata.titles_query([title]), wikidata.notable_query(year, range(1, 13))):
        answer = wikidata.read_answer(graph.select({"query": query}))
        assert {row["imdb"] for row in answer} == {imdb_id}
