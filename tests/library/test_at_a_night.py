"""A movie night shows only what everyone at it may know."""

import pytest

from ratefive.services.connections import status
from ratefive.store.site_values import Name
from tests.support.accounts import send, token_of
from tests.support.crawling import Page
from tests.support.libraries import PRIVATE, TRACES, member_with, put, stock
from tests.support.pages import films_on, rate, words_of

LOVED = dict.fromkeys((2, 5, 7, 10, 12), 5)
IN_COMMON = {20, 22, *PRIVATE[:2]}


@pytest.fixture
def ben(app, attic):
    return member_with(app, "Ben", attic, [*IN_COMMON, 40])


@pytest.fixture
def night(ann, ben):
    """Limited to the library."""
    rate(ann, LOVED)
    link = send(ann, "/nights", name="Ann").location
    send(ben, f"{link}/join", name="Ben")
    assert send(ann, f"{link}/steer", in_library=1).status_code == 303
    return link


@pytest.fixture
def guest(app):
    return app.test_client()


def traces_in(page):
    # Tokens are random, and may hold any digits.
    return [word for word in TRACES if word.isalpha() and word in page.text.lower()]


def test_our_library_is_what_everyone_has(site, attic, ann, ben, night):
    assert set(films_on(ann.get(night), "pick")) == IN_COMMON
    assert films_on(ben.get(night), "pick") == films_on(ann.get(night), "pick")
    send(ann, f"{night}/vote", film=PRIVATE[0])
    before = ann.get(f"{night}/version").json
    stock(site, ben.link_id, attic, [20])
    assert ann.get(f"{night}/version").json != before
    assert films_on(ann.get(night), "pick") == [20]


def test_only_films_that_everyone_has_are_marked(ann, night):
    for in_library, marks in ((1, len(IN_COMMON)), (0, 0)):
        send(ann, f"{night}/steer", in_library=in_library)
        assert ann.get(night).text.count("library-mark") == marks


def test_someone_who_does_not_count_yet_is_told_who_does(ann, ben, night, guest):
    rate(ben, LOVED)
    send(guest, f"{night}/join", name="Gus")
    assert "Picked for Ann and Ben so far" in words_of(guest.get(night))
    assert "Picked for you and Ann so far" in words_of(ben.get(night))


def test_a_guest_who_joins_learns_nothing_and_the_host_is_told_why(ann, ben, night, guest):
    send(ann, f"{night}/vote", film=PRIVATE[0])
    send(ben, f"{night}/not-tonight", film=PRIVATE[1])
    send(guest, f"{night}/join", name="Gus")

    page = guest.get(night)
    assert len(films_on(page, "pick")) == 5
    assert films_on(page, "pick") == films_on(ann.get(night), "pick")
    assert traces_in(page) == []
    assert "library" not in page.text.lower()
    assert "0 of 3 voted" in words_of(page)
    assert "because Gus can’t see it" in words_of(ann.get(night))
    assert "the admin shares a library with guests" in words_of(ann.get(night))
    assert "/poster" not in ann.get(night).text
    as_json = {"Accept": "application/json"}
    token = {"csrf_token": token_of(guest)}
    private, unknown = (
        guest.post(f"{night}/vote", data=token | {"film": film}, headers=as_json)
        for film in (PRIVATE[0], 9999)
    )
    assert (private.status_code, private.json) == (422, unknown.json)

    send(guest, f"{night}/leave")
    page = ann.get(night)
    assert set(films_on(page, "pick")) == IN_COMMON - {PRIVATE[1]}
    assert "1 of 2 voted" in words_of(page)
    assert "/poster" in page.text


def test_a_private_winner_is_hidden_while_a_guest_is_there(ann, ben, night, guest):
    send(ben, f"{night}/vote", film=PRIVATE[0])
    send(ann, f"{night}/close-vote")
    send(guest, f"{night}/join", name="Gus")
    for client in (ann, guest):
        page = client.get(night)
        assert "can’t be shown to everyone" in words_of(page)
        assert traces_in(page) == []
    assert "library" not in page.text.lower()
    send(guest, f"{night}/leave")
    assert films_on(ben.get(night), "winner") == [PRIVATE[0]]


def test_each_has_their_own_play_link(ann, ben, night, guest):
    send(ben, f"{night}/vote", film=20)
    send(ann, f"{night}/close-vote")
    send(guest, f"{night}/join", name="Gus")
    anns, bens, guests = (
        {link for link in Page(client, night).links if "/play/" in link}
        for client in (ann, ben, guest)
    )
    assert (len(anns), len(bens), guests) == (1, 1, set())
    assert anns != bens
    assert films_on(guest.get(night), "winner") == [20]


def test_a_library_that_the_admin_shares_counts_for_guests(site, ann, night, guest):
    put(site, Name.GUESTS_LIBRARY, ann.link_id)
    send(guest, f"{night}/join", name="Gus")
    assert set(films_on(guest.get(night), "pick")) == IN_COMMON


def test_steering_by_a_private_films_genre_tells_a_guest_nothing(ann, night, guest):
    send(guest, f"{night}/join", name="Gus")
    assert send(ann, f"{night}/steer", genres="Homemovie").status_code == 303
    assert traces_in(guest.get(night)) == []
    assert "Part of your steering is set aside" in words_of(ann.get(night))


def test_the_rest_of_the_steering_holds_when_a_genre_is_set_aside(ann, night, guest):
    send(guest, f"{night}/join", name="Gus")
    unsteered = films_on(guest.get(night), "pick")
    send(ann, f"{night}/steer", suits_age=6)
    for_a_child = films_on(guest.get(night), "pick")
    send(ann, f"{night}/steer", suits_age=6, without_genres="Homemovie")
    assert films_on(guest.get(night), "pick") == for_a_child != unsteered


def test_a_revoked_link_is_named_as_the_cause_of_an_empty_list(site, attic, ann, ben, night, guest):
    stock(site, ben.link_id, attic, [])
    status.note_end(site, ben.link_id, status.LinkState.REVOKED, "Link it again.")
    anns, bens = (words_of(client.get(night)) for client in (ann, ben))
    for words in (anns, bens):
        assert "No film is in the library of everyone here" in words
        assert "would dislike" not in words
    assert ("empty for Ben" in anns, "Nothing is arriving" in anns) == (True, False)
    assert ("empty for Ben" in bens, "Nothing is arriving from Jellyfin" in bens) == (False, True)

    send(guest, f"{night}/join", name="Gus")
    assert "library" not in guest.get(night).text.lower()
