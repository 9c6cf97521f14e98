"""The chance that a person has seen a film already, and what that takes off its score.

What people rate in their first days on a site is what they had seen before they came. What they
love after that is what they found.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, log_expit, logit

from ratefive_models.content import Content
from ratefive_models.content.series import Series
from ratefive_models.data import LOVED_STARS, Floats, History, Mask, Ratings, Rows, year_of
from ratefive_models.features.interface import Columns

FIRST_DAYS = 14
# Without times: the share of a film's raters who are taken to have seen it before they came.
USUALLY_EARLY = 0.6
# Imaginary newcomers for every film, who keep to that share.
PRIOR_NEWCOMERS, PRIOR_LOVERS = 10, 10
# The share of today's viewers who have seen a film of the top grade.
MOST_SEEN = 0.7
# How far the log odds follow the person's circle of viewers at most, and the films that they named.
MOST_BY_CIRCLE = 2.0
TASTE_WEIGHTS = {"director": 0.2, "fans": 0.3}
# And what they gain for a film of a series that the person knows.
SAME_SERIES_LIFT = 0.6
# Whoever has seen a sequel has seen what comes before it, although people seldom rate both.
EARLIER_PART_CHANCE = 0.95
# What a score gains by the log of how much more often than usual the film's lovers found it late.
LATE_WEIGHT = 1.2
# The ranker discounts fame for variety. The drop does that better, so some is given back.
FAME_WEIGHT, TODAYS_FAME_WEIGHT = 0.3, 0.15
# What a surely seen film loses, where the ratings have no times for a test to set that.
USUAL_DROP = 6.0
# No times tell of today's viewers. Their scores gain by the log of the chance that a film is new.
TODAYS_NOVELTY_WEIGHT = 2.2

# Answers about famous films move all the log odds by one of these.
OFFSETS, OFFSET_SPREAD = np.linspace(-4, 2, 25, dtype=np.float32), 1.0
FAMOUS_CHANCE = 0.1
# Everybody has seen five. A long history lists what was seen, so the rest is no likelier for it.
FREE_ANSWERS, LONG_HISTORY = 5, (100, 400)


@dataclass(frozen=True)
class Familiarity:
    early: Floats  # (films,) the log odds that a newcomer of the data set's time has seen it
    todays: Floats  # (films,) the same for a viewer of today
    lateness: Floats  # (films,) above 0 for a film that people tend to find late, and love
    drop: float = USUAL_DROP

    @classmethod
    def fit(cls, ratings: Ratings, content: Content) -> Self:
        people = np.count_nonzero(ratings.lengths())
        shares = (USUALLY_EARLY * (ratings.audience() + 0.5) / (people + 1)).astype(np.float32)
        lateness = np.zeros_like(shares)
        if ratings.days is not None:
            shares, lateness = _from_times(ratings, content.similar.years, shares)
        early = logit(shares).astype(np.float32)
        rows = np.arange(len(early), dtype=np.int32)
        return cls(early, early, lateness.astype(np.float32)).for_films(rows, content)

    def for_films(self, rows: Rows, content: Content) -> Self:
        todays = logit(MOST_SEEN * np.exp(content.grades.log_fame[1])).astype(np.float32)
        is_rated = content.audience > 0
        early = np.where(is_rated, self.early[rows], todays)
        return replace(self, early=early, todays=todays, lateness=self.lateness[rows] * is_rated)

    def usual_log_odds(self, history: History, today: float) -> Floats:
        """That the person has seen each film, before their taste is counted, shape (films,)."""
        log_odds: Floats = self.early + today * (self.todays - self.early)
        return log_odds + np.float32(_offset(history, log_odds))

    def towards_new(self, log_odds: Floats, today: float, rows: Rows, fame: Floats) -> Floats:
        """The best films are then those that are well known, but not to this person."""
        then = FAME_WEIGHT * fame + LATE_WEIGHT * self.lateness[rows] - self.drop * expit(log_odds)
        now = TODAYS_FAME_WEIGHT * fame + TODAYS_NOVELTY_WEIGHT * log_expit(-log_odds)
        shift: Floats = then + today * (now - then)
        return shift


def seen_log_odds(
    history: History, rows: Rows, usual: Floats, columns: Columns, series: Series, viewers: int
) -> Floats:
    """That the person has seen each of `rows`, by its `usual` log odds, their taste and answers."""
    share = columns["audience"] - np.float32(np.log(viewers))
    by_circle = (columns["watched_by_close_circle"] - share).clip(-MOST_BY_CIRCLE, MOST_BY_CIRCLE)
    log_odds: Floats = usual + by_circle
    for name, weight in TASTE_WEIGHTS.items():
        log_odds += weight * columns[name]
    watched = np.concatenate((history.films, history.seen))
    log_odds[series.shared_with(watched, rows)] += SAME_SERIES_LIFT
    log_odds[series.come_before(watched, rows)] = logit(EARLIER_PART_CHANCE)
    if len(unseen := np.concatenate((history.unseen, history.watchlist))):
        log_odds[np.isin(rows, unseen)] = -np.inf
    return log_odds


def _offset(history: History, log_odds: Floats) -> float:
    """The likeliest, given which famous films the person has seen and hasn't."""
    seen, unseen = log_odds[np.concatenate((history.films, history.seen))], log_odds[history.unseen]
    seen = seen[seen > logit(FAMOUS_CHANCE)]
    trust = np.interp(len(history.films), LONG_HISTORY, (1, 0))
    trust *= max(len(seen) - FREE_ANSWERS, 0) / max(len(seen), 1)
    if not trust and not len(unseen):
        return 0
    fit = trust * log_expit(OFFSETS[:, None] + seen).sum(axis=1)
    fit += log_expit(-OFFSETS[:, None] - unseen).sum(axis=1)
    return float(OFFSETS[np.argmax(fit - np.square(OFFSETS / OFFSET_SPREAD) / 2)])


def first_days(ratings: Ratings) -> tuple[Mask, Rows]:
    """Which ratings came in their person's first days, and the year in which each person came.

    The year is 0 for someone with no times.
    """
    days = np.zeros(len(ratings.films), np.uint16) if ratings.days is None else ratings.days
    people, never = ratings.people(), np.iinfo(days.dtype).max
    came = np.full(ratings.person_count, never, days.dtype)
    np.minimum.at(came, people, np.where(days > 0, days, never))
    is_early = days < came.astype(np.int32)[people] + FIRST_DAYS
    return is_early, np.where(came < never, year_of(came), 0).astype(np.int32)


def _from_times(ratings: Ratings, years: Floats, usual_shares: Floats) -> tuple[Floats, Floats]:
    """A film counts only for people who came after its year, as no others could have seen it."""
    is_early, came = first_days(ratings)
    years = np.nan_to_num(years)
    could = came[ratings.people()] > years[ratings.films]
    newcomers = len(came) - np.searchsorted(np.sort(came), years, side="right")
    loved = could & (ratings.stars >= LOVED_STARS)
    early, lovers, late_lovers = (
        np.bincount(ratings.films[own], minlength=ratings.film_count)
        for own in (could & is_early, loved, loved & ~is_early)
    )
    usually_late = (late_lovers.sum() + 1) / (lovers.sum() + 1)
    return (
        (early + PRIOR_NEWCOMERS * usual_shares) / (newcomers + PRIOR_NEWCOMERS),
        np.log((late_lovers / usually_late + PRIOR_LOVERS) / (lovers + PRIOR_LOVERS)),
    )
