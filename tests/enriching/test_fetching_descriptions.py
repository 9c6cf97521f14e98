from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from ratefive.domain.films import Facts, Source
from ratefive.services.catalogue import films
from ratefive.services.enriching import describing
from ratefive.services.enriching.from_wikimedia import enrich_from_wikimedia
from ratefive.services.enriching.wikimedia import UnansweredError, Wikimedia
from ratefive.store.films import put_facts
from tests.support.data_sets import NAMES, film_id, quietly
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import words_of
from tests.support.wikibase import UNKNOWN
from tests.support.wikimedia import DOLLAR, EURO, POSTER, WD, WDT


def describe(site):
    with closing(Wikimedia(site.settings, quietly)) as wikimedia:
        tally = describing.Tally()
        describing.describe(site, wikimedia, describing.waiting(site), quietly, tally)
    return tally.summaries


def facts_of(site, number):
    return films.film(site, film_id(site, number)).facts


def test_statements_become_facts(site, stand_in):
    item = stand_in.add_film(1, "Bernstein", summary="A heist.", language="mul")
    stand_in.state(
        item,
        (WDT.P57, stand_in.named("Ida Roe")),
        (WDT.P58, WD.Q404),  # has no label
        (WDT.P58, UNKNOWN),
        (WDT.P161, stand_in.named("Yan Li")),
        (WDT.P364, stand_in.named("British English")),
        (WDT.P495, stand_in.named("People's Republic of China")),
        (WDT.P166, stand_in.state(stand_in.named("Best Sound"), (WDT.P31, WD.Q19020))),
        (WDT.P166, stand_in.named("Golden Bear")),
    )
    stand_in.add_amount(item, "P2047", 81 * 60)
    for amount, unit in ((2_000_000, DOLLAR), (5_000_000, DOLLAR), (9_000_000, EURO)):
        stand_in.add_amount(item, "P2142", amount, unit)
    assert describe(site) == 1
    assert facts_of(site, 1) == Facts(
        summary="A heist.",
        runtime=81,
        directors=("Ida Roe",),
        cast=("Yan Li",),
        languages=("English",),
        language="English",
        seen=1,
        countries=("China",),
        other_titles=("Bernstein",),
        oscars=1,
        revenue=5_000_000,
        wikidata_id="Q1",
        article="Bernstein (1990 film)",
        poster=POSTER,
    )
    assert films.search(site, "Bernstein").films[0].title == "Amber"


def test_every_summary_arrives_when_replies_come_in_pages(site, stand_in):
    for number in range(1, 26):
        stand_in.add_film(number, NAMES[number - 1], summary=f"Plot {number}.")
    stand_in.extracts_per_reply = 8
    describe(site)
    assert [facts_of(site, n).summary for n in range(1, 26)] == [f"Plot {n}." for n in range(1, 26)]


def test_a_redirect_is_followed_only_to_the_films_own_article(site, stand_in):
    for number, title in enumerate(("old_name", "Birch (film)", "Deleted"), start=1):
        stand_in.link_article(stand_in.add_film(number, NAMES[number - 1]), title)
    stand_in.redirects = {"Old name": "New name", "Birch (film)": "Birch (novel)"}
    stand_in.add_page("New name", "Q1", "The film.")
    stand_in.add_page("Birch (novel)", "Q999", "The novel.")
    describe(site)
    assert [facts_of(site, n).summary for n in (1, 2, 3)] == ["The film.", None, None]
    assert facts_of(site, 1).article == "New name"


def test_the_most_rated_come_first_and_nothing_is_asked_twice(site, stand_in, monkeypatch):
    monkeypatch.setattr(describing, "FILMS_PER_QUERY", 20)
    stand_in.add_film(20, "Tundra", summary="Rated.")
    stand_in.add_film(21, "Upland", summary="Unrated.")
    stand_in.interfere = lambda r: (403, {}, b"") if "Upland" in str(r.fields) else None
    with pytest.raises(UnansweredError):
        describe(site)
    assert [facts_of(site, n).summary for n in (20, 21)] == ["Rated.", None]

    stand_in.interfere, stand_in.requests = lambda request: None, []
    assert (describe(site), describe(site)) == (1, 0)
    assert [request.fields["titles"] for request in stand_in.requests] == ["Upland (1990 film)"]


def test_an_empty_answer_is_not_knowledge(site, stand_in):
    assert describe(site) == 0
    stand_in.add_film(1, "Amber", summary="A heist.")
    assert describe(site) == 1


@pytest.mark.parametrize("stored", [Facts(), Facts(wikidata_id="Q1", summary="An old one.")])
def test_what_an_earlier_version_looked_up_is_asked_about_again(site, stand_in, stored):
    with site.database.writing() as connection:
        for source in (Source.WIKIDATA, Source.WIKIPEDIA):
            put_facts(connection, source, {film_id(site, 1): stored})
    stand_in.add_film(1, "Amber", summary="A heist.")
    describe(site)
    assert facts_of(site, 1).summary == "A heist."


def test_only_recent_films_are_soon_asked_about_again(site, stand_in, monkeypatch):
    stand_in.add_film(1, "Amber", summary="A heist.")
    item = stand_in.add_film(31, "Orbit", f"{datetime.now(UTC).year - 1}-03-01", sitelinks=40)
    enrich_from_wikimedia(site, quietly)
    assert describing.waiting(site) == []
    monkeypatch.setattr(describing, "FRESH_IF_RECENT", timedelta(0))
    assert [film.title for film in describing.waiting(site)] == ["Orbit"]
    stand_in.state(item, (WDT.P57, stand_in.named("Ida Roe")))
    describe(site)
    assert films.search(site, "orbit").films[0].facts.directors == ("Ida Roe",)


def test_a_long_summary_ends_at_a_sentence_and_is_credited(site, stand_in, client):
    stand_in.add_film(1, "Amber?", summary="It stars Dr. J. Roe as a thief. " * 40)
    describe(site)
    page = client.get(f"/films/{film_id(site, 1)}")
    assert "as a thief. Shortened from Wikipedia, CC BY-SA 4.0" in words_of(page)
    film = client.get("/api/v1/films?q=amber").json["films"][0]
    assert film["summary"].count("thief") == 21
    credit = film["summary_credit"]
    assert credit["url"] == "https://en.wikipedia.org/wiki/Amber%3F_%281990_film%29"
    assert all(f'href="{credit[link]}"' in page.text for link in ("url", "licence_url"))


def test_posters_show_only_while_the_admin_wants_them(site, stand_in, client):
    stand_in.add_film(1, "Amber", summary="A heist.")
    stand_in.add_film(2, "Birch", summary="A chase.", poster="https://example.org/poster.jpg")
    describe(site)

    def shown_and_allowed():
        page = client.get(f"/films/{film_id(site, 1)}")
        return POSTER in page.text, "wikimedia.org" in page.headers["Content-Security-Policy"]

    post(client, "/admin/descriptions/posters", posters="on")  # by a stranger
    assert shown_and_allowed() == (False, False)
    post(sign_in_as_admin(client), "/admin/descriptions/posters", posters="on")
    assert shown_and_allowed() == (True, True)
    assert facts_of(site, 2).poster is None
    post(client, "/admin/descriptions/posters", posters="off")
    assert shown_and_allowed() == (False, False)
