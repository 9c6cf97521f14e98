"""This week's five: picks that were shown in earlier weeks rest, and make room for others.

A film counts as shown if it was in a visitor's feed, or among the last steered five or the last
unsteered five that they saw on some day. So one that came and went while they were rating doesn't.
"""

import zlib
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from ratefive.domain import clock
from ratefive.domain.entries import Answers
from ratefive.domain.profiles import Profile
from ratefive.services.recommending.picks import fingerprint, picks
from ratefive.services.recommending.reasons import Pick
from ratefive.services.recommending.steering import UNSTEERED, Steering, watchlist
from ratefive.services.site import Site, stored_values
from ratefive.store import weeks
from ratefive.store.site_values import Name
from ratefive.store.weeks import Shown

PICKS = 5
# Only weeks in which picks were shown count, so an absence ends no rest. More reaches further down
# the ranking; with fewer, a month of feeds could lead back to the same five.
WEEKS_OF_REST = 6
WEEK = timedelta(weeks=1)


def current() -> date:
    """A week is named by its Monday."""
    return _monday(clock.now().date())


def of_page(named: str | None) -> date:
    """A page from last week stays in its week. An older one is a bookmark, and moves on."""
    week = current()
    return week - WEEK if named == (week - WEEK).isoformat() else week


def five(
    site: Site,
    visitor: str,
    week: date,
    answers: Answers,
    profile: Profile,
    steering: Steering = UNSTEERED,
    keeping: Sequence[int] = (),
    made_from: str | None = None,
) -> list[Pick]:
    """The visitor's picks in that week, which are noted as shown. See also `picks`."""
    if not answers:
        return picks(site, answers, PICKS, keeping, steering, profile, made_from)
    with site.database.reading() as connection:
        shown = weeks.shown(connection, visitor)
    rest_begins = _first_of_latest_weeks(shown, before=week, count=WEEKS_OF_REST)
    resting = _longest_ago_first([each for each in shown if rest_begins <= each.day < week])
    today = clock.now().date()
    if steering.passed_over or week != _monday(today):
        return picks(site, answers, PICKS, keeping, steering, profile, made_from, resting)

    said, is_steered = _digest(site, answers, profile, steering), steering != UNSTEERED
    alike = (each for each in reversed(shown) if each.is_steered == is_steered)
    last = next((each for each in alike if week <= each.day <= today), None)
    stands = last is not None and last.made_from == said
    is_update = bool(keeping)  # it may keep films that a fresh visit would no longer get
    standing = last.film_ids if last and stands and not is_update else ()  # outlasts a retrain
    chosen = picks(site, answers, PICKS, keeping, steering, profile, made_from, resting, standing)

    film_ids = [pick.film.id for pick in chosen]
    if not (last and last.film_ids == film_ids and (stands or is_update)):
        now_shown = Shown(today, is_steered, film_ids, "" if is_update else said)
        # One week more is kept, for a page that is still open from last week.
        needed = _first_of_latest_weeks(shown, before=week, count=WEEKS_OF_REST + 1)
        site.database.try_writing(
            partial(weeks.put_shown, key=visitor, last=now_shown, forget_before=needed)
        )
    return chosen


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _first_of_latest_weeks(shown: Sequence[Shown], *, before: date, count: int) -> date:
    mondays = sorted({_monday(each.day) for each in shown if each.day < before})
    return min(mondays[-count:], default=before)


def _longest_ago_first(shown: Sequence[Shown]) -> list[int]:
    """By the last time that each film was shown."""
    film_ids = [film_id for each in shown for film_id in each.film_ids]
    return list(dict.fromkeys(reversed(film_ids)))[::-1]


def _digest(site: Site, answers: Answers, profile: Profile, steering: Steering) -> str:
    """It changes when the visitor says something or steers, and with the data set."""
    data_set = stored_values(site).get(Name.ACTIVE_DATA_SET)
    said = (fingerprint(answers, ()), hash(frozenset(answers)), watchlist(answers), steering)
    return f"{zlib.crc32(repr((said, profile, site.age_limit, data_set)).encode()):08x}"
