"""Certificates, review scores and sitelinks, on the scales of the labelled films."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from statistics import fmean

_AGES = {
    "Q18665330": 0,  # US: G
    "Q18665334": 8,  # PG
    "Q18665339": 13,  # PG-13
    "Q18665344": 17,  # R
    "Q18665349": 18,  # NC-17
    "Q47274658": 18,  # X
    "Q23301853": 0,  # British: U
    "Q23301854": 8,  # PG
    "Q23301855": 12,  # 12A
    "Q23301856": 12,  # 12
    "Q4550895": 15,  # 15
    "Q4557532": 18,  # 18
    "Q7274429": 18,  # R18
}
# Rotten Tomatoes and Metacritic. One critic's stars say too little, and on another scale.
_AGGREGATORS = ("Q105584", "Q150248")
_SCORE = re.compile(r"([0-9]{1,3}(?:\.[0-9]+)?) ?(?:%|/ ?(100?))")

# The least that earns the grades 2 to 9, set by the films that anchor them in starter/README.md.
_SCORES_OF_GRADES = (22, 33, 43, 54, 65, 76, 85, 95)  # out of 100
_SITELINKS_OF_GRADES = (10, 16, 22, 29, 37, 48, 62, 85)
# Articles pile up while viewers move on, so a film from before this year is a grade less seen.
_RECENT_SINCE = 2010


def min_age(certificates: Iterable[str]) -> int | None:
    return max((_AGES[each] for each in certificates if each in _AGES), default=None)


def regard(scores: Iterable[tuple[str, str]]) -> int | None:
    """From pairs of a reviewer and a score such as "91%", "7.4/10" or "68/100"."""
    found = (_SCORE.fullmatch(score) for reviewer, score in scores if reviewer in _AGGREGATORS)
    percents = [100 * float(each[1]) / int(each[2] or 100) for each in found if each]
    possible = [each for each in percents if each <= 100]
    return 1 + bisect_right(_SCORES_OF_GRADES, fmean(possible)) if possible else None


def seen(sitelinks: int, year: int | None) -> int:
    is_older = year is not None and year < _RECENT_SINCE
    return max(1, 1 + bisect_right(_SITELINKS_OF_GRADES, sitelinks) - is_older)
