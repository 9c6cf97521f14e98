"""A loopback stand-in for Letterboxd's feeds. Point `letterboxd_url` at it with `settings`.

letterboxd.diaries["ann"] = [Watch(1, stars=4.5), Watch(2, day="2024-03-01")]  # newest first
"""

import re
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from tests.support.stand_ins import Reply, StandIn

MOST_ENTRIES = 50


@dataclass
class Watch:
    """A diary entry. Its TMDB id is that of the two camps' film with this number."""

    number: int
    title: str = ""
    year: int | None = 1990
    stars: float | None = None
    day: str | None = "2024-03-09"  # None for a review that is in no diary
    tmdb_id: int | None = 0  # None for none
    is_rewatch: bool = False
    is_television: bool = False

    def __post_init__(self):
        self.title = self.title or f"Film {self.number}"
        self.tmdb_id = 700_000 + self.number if self.tmdb_id == 0 else self.tmdb_id


@dataclass
class Letterboxd(StandIn):
    diaries: dict = field(default_factory=dict)  # by the member's name

    @property
    def settings(self):
        return {"letterboxd_url": self.url}

    def answer(self, request):
        found = re.fullmatch(r"/(\w+)/rss/", request.path)
        if not found or found[1] not in self.diaries:
            page = b"<!DOCTYPE html><title>Letterboxd - Not Found</title>"
            return Reply(404 if found else 403, page, "text/html")
        body = feed(found[1], self.diaries[found[1]])
        return Reply(200, body, "application/rss+xml;charset=utf-8")


def feed(name, watches):
    """The entries, and then one list."""
    profile = f"https://letterboxd.com/{name}/"
    entries = [_entry(name, place, each) for place, each in enumerate(watches[:MOST_ENTRIES])]
    return f"""<?xml version='1.0' encoding='utf-8'?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:letterboxd="https://letterboxd.com"
  xmlns:tmdb="https://themoviedb.org">
<channel>
  <title>Letterboxd - {name}</title>
  <link>{profile}</link>
  <description>Letterboxd - {name}</description>
  <atom:link rel="self" href="{profile}rss/" type="application/rss+xml"/>
  {"".join(entries)}
  <item> <title>Rainy days</title> <link>{profile}list/rainy-days/</link>
    <guid isPermaLink="false">letterboxd-list-77</guid>
    <pubDate>Fri, 1 Mar 2024 07:30:00 +1300</pubDate>
    <description><![CDATA[ <ul> <li>Film 30</li> </ul> ]]></description>
    <dc:creator>{name}</dc:creator> </item>
</channel>
</rss>""".encode()


def _entry(name, place, watch):
    stars = watch.stars and f" - {'★' * int(watch.stars)}{'½' * (watch.stars % 1 > 0)}"
    fields = {
        "pubDate": "Mon, 11 Mar 2024 07:30:00 +1300",
        "letterboxd:watchedDate": watch.day,
        "letterboxd:rewatch": "Yes" if watch.is_rewatch else "No",
        "letterboxd:filmTitle": watch.title,
        "letterboxd:filmYear": watch.year,
        "letterboxd:memberRating": watch.stars and float(watch.stars),
        "letterboxd:memberLike": "No",
        "tmdb:tvId" if watch.is_television else "tmdb:movieId": watch.tmdb_id,
    }
    known = " ".join(f"<{tag}>{escape(str(each))}</{tag}>" for tag, each in fields.items() if each)
    return f"""<item> <title>{escape(watch.title)}, {watch.year}{stars or ""}</title>
    <link>https://letterboxd.com/{name}/film/film-{watch.number}/</link>
    <guid isPermaLink="false">letterboxd-{"watch" if watch.day else "review"}-{500 - place}</guid>
    {known} <description><![CDATA[ <p>Worth the rain.</p> ]]></description>
    <dc:creator>{name}</dc:creator> </item>
  """
