"""What a person's own steering adds to the scores."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ratefive_models.content import Content
from ratefive_models.content.grades import Grades
from ratefive_models.content.moods import CLEARLY, Moods
from ratefive_models.data import Floats, Mask, Rows

# What the dial's ends add, or take off, for each factor of e in a film's audience. Gems need
# more, as they have to overcome the lead that fame gives in every signal.
CROWD_SWING, GEM_SWING = 1.0, 2.2
# At the dial's end, a film with this share of the largest audience is hidden enough, and gains no
# more. Halfway there, its square root is.
HIDDEN_AUDIENCE = 0.06
# At the very end, the best-known films come only when nothing else is left.
BEST_KNOWN_DROP = 100.0
# Fame vouches for a film. Where it is given up, predicted stars count this much more instead.
GEM_STARS = 1.0
# And a film with neither a grade nor this many ratings drops.
FEWEST_RATINGS, UNPROVEN_DROP = 3, 1.5
# How far films of the same kinds as a dismissed one drop, and how far its own series does.
DISMISSED_KIND_DROP, DISMISSED_SERIES_DROP = 1.2, 2.0
# What a film gains for having the wanted moods above all. It outweighs the lift for a taste.
MOOD_LIFT = 4.0


@dataclass(frozen=True)
class Tilt:
    gems: float = 0.0  # from -1, for crowd-pleasers, to 1, for hidden gems
    new_to_me: bool = False  # drops films that were probably seen
    moods: Collection[str] = ()  # films gain by their degree of these

    @property
    def novelty(self) -> float:
        """How far films that were probably seen drop. The dial takes over as it is turned."""
        return self.new_to_me * (1 - abs(self.gems))


NO_TILT = Tilt()


def towards_gems(gems: float, content: Content, today: float, rows: Rows, stars: Floats) -> Floats:
    grades = content.grades
    fame = grades.fame(today, rows)
    if gems <= 0:
        return np.asarray(-gems * CROWD_SWING * fame, np.float32)
    span = -np.log(HIDDEN_AUDIENCE)
    lead = np.interp(fame, (-gems * span, 0), (0, span))
    # The best-known films lose most of their lead at the dial's first notch already.
    shift = gems * GEM_STARS * stars - gems**0.25 * GEM_SWING * lead
    shift -= (
        gems
        * UNPROVEN_DROP
        * ((content.audience[rows] < FEWEST_RATINGS) & (grades.seen[rows] == 0))
    )
    return np.asarray(shift - BEST_KNOWN_DROP * (gems == 1) * grades.best_known[rows], np.float32)


def is_hidden(gems: float, grades: Grades, today: float, rows: Rows) -> Mask:
    """The films that gain the most that the dial gives."""
    hidden: Mask = grades.fame(today, rows) <= gems * np.log(HIDDEN_AUDIENCE)
    return hidden & ~grades.best_known[rows] if gems == 1 else hidden


def towards_moods(wanted: Collection[str], moods: Moods, rows: Rows) -> Floats:
    degrees = np.mean([moods.degree(name)[rows] for name in wanted], axis=0)
    return np.asarray(MOOD_LIFT * (degrees - CLEARLY), np.float32)


def away_from(dismissed: Rows, rows: Rows, content: Content) -> Floats:
    if len(dismissed) == 0:
        return np.zeros(len(rows), np.float32)
    unwanted, profiles = content.kinds.profiles(np.sort(dismissed)), content.kinds.profiles(rows)
    # The sum of squared cosines to the dismissed films, at a cost that does not grow with them.
    similarity = np.einsum("fk,fk->f", profiles @ (unwanted.T @ unwanted), profiles)
    same_series = content.series.shared_with(dismissed, rows).astype(np.float32)
    shift: Floats = (
        -DISMISSED_KIND_DROP * np.log1p(similarity) - DISMISSED_SERIES_DROP * same_series
    )
    return shift
