"""The Atom feed of each week's five, as a feed reader gets it."""

import html
import re
from xml.etree import ElementTree

import feedparser
from sqlalchemy import update

from ratefive.services.recommending.weekly_feed import MOST_ENTRIES
from ratefive.store import site_values
from ratefive.store.site_values import Name
from ratefive.store.tables import movies, weekly_fives
from tests.support.accounts import sign_up, token_of
from tests.support.aged_films import AGE
from tests.support.forms import post
from tests.support.pages import film, films_on, follow, rate, words_of
from tests.weekly.visiting import five, key_of, private_address, rows_in


def reader_for(client):
    """Subscribes. Gives a function that fetches the feed, with no cookie."""
    address = f"{private_address(client)}/weekly.atom"

    def fetch():
        response = client.application.test_client().get(address)
        assert response.content_type == "application/atom+xml; charset=utf-8"
        assert "Set-Cookie" not in response.headers
        feed = feedparser.parse(response.data)
        assert (feed.bozo, feed.version) == (False, "atom10")
        return feed

    fetch.address = address
    return fetch


def films_in(entry):
    linked = re.findall(r'href="http://localhost/films/(\d+)"', entry.content[0].value)
    return list(map(int, linked))


def test_an_entry_has_the_pages_five_with_their_reasons(ada):
    feed, page = reader_for(ada)(), ada.get("/picks")
    [entry] = feed.entries
    assert films_in(entry) == films_on(page, "pick")
    assert entry.title == "Your five for the week of 8 March 2021"
    assert (entry.updated, entry.link) == ("2021-03-10T12:00:00+00:00", "http://localhost/picks")
    assert (feed.feed.updated, feed.feed.author) == (entry.updated, "Rate Five")
    reasons = re.findall(r"<br ?/>(.*?)</li>", html.unescape(entry.content[0].value))
    assert len(reasons) == 5
    assert all(reason in words_of(page) for reason in reasons)


def test_it_is_offered_near_the_picks(ada):
    address = reader_for(ada).address
    export = follow(ada, ada.get("/picks"), "Get them in a feed reader")
    assert f'value="http://localhost{address}"' in export.text


def test_an_entry_never_changes_and_its_films_rest(ada, clock):
    read = reader_for(ada)
    [first] = read().entries
    rate(ada, dict.fromkeys(range(60, 72), 5))
    clock.advance(days=1)
    assert five(ada) != films_in(first)
    assert read().entries == [first]

    clock.advance(weeks=1)
    new, old = read().entries
    assert old == first
    assert new.id != old.id
    assert films_in(new) == five(ada)
    assert set(films_in(new)).isdisjoint(films_in(old))


def test_someone_who_only_reads_the_feed_gets_new_films_and_old_entries_go(ada, site, clock):
    read = reader_for(ada)
    for _ in range(MOST_ENTRIES + 2):
        clock.advance(weeks=1)
        entries = read().entries
    assert len(entries) == rows_in(site, weekly_fives) == MOST_ENTRIES
    assert len({each for entry in entries[:6] for each in films_in(entry)}) == 30


def test_ids_hold_no_secret_and_outlast_a_new_address(ada, app, quick_hashes):
    read, key = reader_for(ada), key_of(ada)
    first, text = read(), ada.get(read.address).text
    assert key not in text
    assert read.address.split("/")[2] not in text

    again = reader_for(sign_up(ada, "Ada"))()
    assert (again.feed.id, again.entries) == (first.feed.id, first.entries)
    assert ada.get(read.address).status_code == 404
    assert reader_for(app.test_client())().feed.id != first.feed.id


def test_text_stays_text(ada, site):
    with site.database.writing() as connection:
        connection.execute(update(movies).values(title="<b>Tom</b> & \x08Jo ]]>"))
        site_values.put(connection, Name.FILMS_REVISION, -1)
    read = reader_for(ada)
    assert len(read().entries) == 1
    links = ElementTree.fromstring(ada.get(read.address).data).findall(".//{*}li/{*}a")
    assert [link.text[:-7] for link in links] == ["<b>Tom</b> & Jo ]]>"] * 5


def test_an_age_limit_hides_earlier_entries_that_name_unsuitable_films(ada, clock):
    read = reader_for(ada)
    assert "Grim" in read().entries[0].content[0].value
    post(ada, "/account/age", age=AGE)
    clock.advance(weeks=1)
    [entry] = read().entries
    assert len(films_in(entry)) == 5
    assert "Grim" not in entry.content[0].value
    post(ada, "/account/age", age="")
    assert len(read().entries) == 2


def test_an_age_limit_hides_an_entry_whose_reasons_name_an_unsuitable_film(app):
    child = app.test_client()
    rate(child, dict.fromkeys((1, 3, 4, 6, 8), 5))
    token = token_of(child)
    for number in range(9, 101):
        if number % 5 not in (0, 2):
            seen = {"csrf_token": token, "kind": "seen"}
            child.post(f"/films/{film(child, number)}/mark", data=seen)
    read = reader_for(child)
    written = read().entries[0].content[0].value
    assert ("Grim" in written, '">Grim' in written) == (True, False)
    post(child, "/account/age", age=AGE)
    assert read().entries == []


def test_there_is_no_entry_before_the_first_answer_or_after_starting_over(ada, app, site):
    assert reader_for(app.test_client())().entries == []
    assert rows_in(site, weekly_fives) == 0
    reader_for(ada)()
    post(ada, "/ratings/start-over")
    assert rows_in(site, weekly_fives) == 0
