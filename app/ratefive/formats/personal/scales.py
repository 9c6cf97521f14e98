"""Ratings as people write them, and what they are out of."""

import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ratefive.domain.personal import Hints, Question
from ratefive.formats.cells import parse_number
from ratefive.formats.personal.sources import TOPS, SiteFormat

_USUAL_TOPS = (5, 10, 100)
# With fewer ratings than this beyond the next smaller scale, they may be slips: "45" for "4.5".
_LEAST_SHARE_BEYOND = {5: 0.0, 10: 0.2, 100: 0.6}
_LONGEST_RATING = 30
# With more zeros than this, they may stand for "not rated".
_MOST_SHARE_OF_ZEROS = 0.2

_ZERO_QUESTION = Question(
    "zero",
    "Many titles in this file have a 0. What does it mean?",
    {"lowest": "My lowest rating", "unrated": "I haven't rated it"},
)
_WRITTEN = re.compile(
    r"(?P<value>[\d.,e+-]+?)?\s*(?P<half>½)?\s*"
    r"(?:(?:/|(?:out )?of)\s*(?P<top>[1-9]\d{0,2})|(?P<percent>%))?\s*(?P<stars>stars?|[★⭐*])?"
)
_TYPED_HALF = re.compile(r"(?<![\d.,])1/2(?!\d)")
_DRAWN = re.compile(r"(?P<full>[★⭐*]{0,10}) ?(?P<half>½)?(?P<empty>☆{0,10})")


class Rating(NamedTuple):
    value: float
    top: int | None  # if the cell itself says, as "8/10" does


def parse_rating(text: str) -> Rating:
    """Read "3,5", "8/10", "80%", "4 stars" or "★★★½". A ValueError completes a sentence."""
    text = text.lower().replace("\N{VARIATION SELECTOR-16}", "")
    text = text.replace("1\N{FRACTION SLASH}2", "½")  # as Unicode normalisation spells it
    text = _TYPED_HALF.sub("½", text)
    if drawn := _DRAWN.fullmatch(text):
        half = bool(drawn["half"])
        top = len(drawn["full"]) + half + len(drawn["empty"]) if drawn["empty"] else None
        return Rating(len(drawn["full"]) + half / 2, top)
    if not (found := _WRITTEN.fullmatch(text)):
        raise ValueError("is not a number")
    value = parse_number(found["value"] or "") + bool(found["half"]) / 2
    return Rating(value, 100 if found["percent"] else int(found["top"] or 0) or None)


def is_rating(text: str) -> bool:
    with suppress(ValueError):
        rating = parse_rating(text[:_LONGEST_RATING])
        return 0 <= rating.value <= (rating.top or TOPS[-1])
    return False


@dataclass(frozen=True)
class WrittenScale:
    top: int
    zero_is_a_rating: bool

    def stars(self, rating: Rating) -> float | None:
        """The nearest half star. None for a zero that means "not rated"."""
        top = rating.top or self.top
        if not 0 <= rating.value <= top:
            raise ValueError(f"The rating {rating.value:g} is not between 0 and {top}.")
        if not (rating.value or rating.top or self.zero_is_a_rating):
            return None
        return max(1, math.floor(rating.value * 10 / top + 0.5)) / 2


def find_scale(source: SiteFormat, ratings: Sequence[Rating], hints: Hints) -> WrittenScale:
    values = [each.value for each in ratings if not each.top and 0 <= each.value <= TOPS[-1]]
    zero_is_a_rating = source.zero_is_a_rating
    if zero_is_a_rating is None:
        has_many = values.count(0) > max(1, _MOST_SHARE_OF_ZEROS * len(values))
        is_asked = has_many or _ZERO_QUESTION.name in hints
        zero_is_a_rating = not is_asked or _ZERO_QUESTION.answer(hints) == "lowest"
    stated = {each.top for each in ratings if each.top}
    top = _top(source.tops, [value for value in values if value], stated, hints)
    return WrittenScale(top, zero_is_a_rating)


def _top(
    tops: Sequence[int], values: Sequence[float], stated: Collection[int], hints: Hints
) -> int:
    """For the bare `values`. Other cells may have `stated` their own, as "8/10" does."""
    if len(tops) == 1 or not values:
        return tops[0]
    choices = {str(top): f"Out of {top}" for top in tops}
    question = Question("scale", "What are the ratings in this file out of?", choices)
    evident = None if question.name in hints else _evident_top(tops, values)
    if evident and (not stated or evident in stated):
        return evident
    return int(question.answer(hints))


def _evident_top(tops: Sequence[int], values: Sequence[float]) -> int | None:
    highest = max(values)
    if 5 in tops and highest <= 1 and 0.5 in values and {0.5, 1}.issuperset(values):
        return 5
    top = next(top for top in tops if highest <= top and top != 4)  # many never give five stars
    if top not in _USUAL_TOPS:
        return None
    below = max((each for each in _USUAL_TOPS if each < top and each in tops), default=0)
    beyond = sum(value > below for value in values)
    # One rating never decides how the others are read.
    least = max(min(2, len(values)), _LEAST_SHARE_BEYOND[top] * len(values))
    return top if beyond >= least else None
