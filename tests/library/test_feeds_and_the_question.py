"""What was shown of a private film earlier is not shown again once it has left one's library."""

from ratefive.domain.entries import Kind
from tests.support.accounts import send
from tests.support.clock import Clock
from tests.support.libraries import PRIVATE, TMDB, stock
from tests.support.pages import films_on, follow, rate
from tests.weekly.visiting import private_address

SECRET = PRIVATE[0]


def test_both_feeds_follow_the_owners_library(app, site, attic, ann, monkeypatch):
    Clock(monkeypatch)
    rate(ann, dict.fromkeys((2, 5, 7, 10, 12), 5))
    for film_id in (15, SECRET):
        send(ann, f"/films/{film_id}/mark", kind=Kind.WATCHLIST)
    assert set(PRIVATE).intersection(films_on(ann.get("/picks"), "pick"))
    lists, reader = private_address(ann), app.test_client()

    def read():
        wanted = reader.get(f"{lists}/watchlist/tmdb.json").json
        return "Quixel" in reader.get(f"{lists}/weekly.atom").text, [each["id"] for each in wanted]

    assert read() == (True, [700_015, TMDB + SECRET])
    stock(site, ann.link_id, attic, range(1, 31))
    assert read() == (False, [700_015])


def test_a_picks_play_leads_to_the_question_while_the_film_may_be_seen(
    site, attic, ann, monkeypatch
):
    clock = Clock(monkeypatch)
    send(ann, f"/films/{SECRET}/mark", kind=Kind.WATCHLIST)
    assert follow(ann, ann.get("/picks?from_watchlist=1"), "Play: Sunny Quixel Take101x").location
    assert "How was <cite>" not in ann.get("/").text
    clock.advance(days=1)
    assert "How was <cite>" in ann.get("/").text
    stock(site, ann.link_id, attic, range(1, 31))
    assert "Quixel" not in ann.get("/").text
