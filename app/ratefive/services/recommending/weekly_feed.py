"""Each week's five, for a feed reader. A week's entry is written when it is first asked for."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid5

from ratefive.domain import clock
from ratefive.domain.wording import with_year
from ratefive.services.accounts import accounts
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.ratings import entries, profiles
from ratefive.services.recommending import weeks
from ratefive.services.recommending.reasons import Pick
from ratefive.services.site import Site
from ratefive.store import weeks as stored
from ratefive.store.weeks import FeedEntry, FeedPick

MOST_ENTRIES = 12


@dataclass(frozen=True)
class WeeklyFeed:
    id: UUID
    updated: datetime
    entries: list[FeedEntry]  # the newest first

    def id_of(self, entry: FeedEntry) -> UUID:
        return uuid5(self.id, f"{entry.week} {entry.made_at.isoformat()}")


def read(site: Site, visitor: str) -> WeeklyFeed:
    """`site` is as the visitor sees it. An entry that names a film which it hides is left out."""
    written = _entries(site, visitor)
    named = films_by_id(site, set().union(*map(_films_in, written)))
    offered = {film.id for film in named.values() if site.offers(film)}
    visible = [entry for entry in written if _films_in(entry) <= offered]
    updated = max((entry.made_at for entry in visible), default=clock.now())
    return WeeklyFeed(_feed_id(site, visitor), updated, visible)


def _entries(site: Site, visitor: str) -> list[FeedEntry]:
    week = weeks.current()
    with site.database.reading() as connection:
        written = stored.feed_entries(connection, visitor)
    if any(entry.week == week for entry in written):
        return written
    answers, profile = entries.answers(site, visitor), profiles.for_picks(site, visitor)
    if not answers or not (five := weeks.five(site, visitor, week, answers, profile)):
        return written
    entry = FeedEntry(week, clock.now(), {pick.film.id: _worded(pick) for pick in five})
    with site.database.writing() as connection:
        stored.add_feed_entry(connection, visitor, entry, most=MOST_ENTRIES)
        return stored.feed_entries(connection, visitor)  # another reader may have got there first


def _worded(pick: Pick) -> FeedPick:
    named_id = pick.because[0].id if pick.reason.title else None
    return FeedPick(with_year(pick.film.title, pick.film.year), str(pick.reason), named_id)


def _films_in(entry: FeedEntry) -> set[int]:
    return {*entry.picks, *(pick.named_id for pick in entry.picks.values() if pick.named_id)}


def _feed_id(site: Site, visitor: str) -> UUID:
    """It outlasts a new address and a new key, and gives neither away."""
    owner = f"weekly feed {accounts.stored_id(site, visitor)}"
    return UUID(bytes=site.sign(owner)[:16], version=4)
