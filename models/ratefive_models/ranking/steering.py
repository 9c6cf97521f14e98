"""What a person's own steering adds to the scores. Each function gives shape (films,)."""

import numpy as np

from ratefive_models.content.series import Series
from ratefive_models.data import Floats, Rows
from ratefive_models.features.kinds import Kinds
from ratefive_models.features.signals import Signal

# What the dial's ends add, or take off, for each factor of e in a film's audience. Gems need
# more, as they have to overcome the lead that fame gives in every signal.
CROWD_SWING, GEM_SWING = 1.0, 2.2
# At the dial's end, a film with this share of the largest audience is hidden enough, and gains no
# more. Halfway there, its square root is.
HIDDEN_AUDIENCE = 0.06
# Fame vouches for a film. Where it is given up, predicted stars count this much more instead.
GEM_STARS = 1.0
# How far films of the same kinds as a dismissed one drop, and how far its own series does.
DISMISSED_KIND_DROP, DISMISSED_SERIES_DROP = 1.2, 2.0


def towards_gems(signals: Floats, gems: float) -> Floats:
    """`gems` runs from -1, for crowd-pleasers, to 1, for hidden gems."""
    audience = signals[Signal.AUDIENCE]
    if gems <= 0:
        return np.asarray(-gems * CROWD_SWING * audience, np.float32)
    most, span = audience.max(), -np.log(HIDDEN_AUDIENCE)
    fame = np.interp(audience, (most - gems * span, most), (0, span))
    # The best-known films lose most of their lead at the dial's first notch already.
    pull = gems * GEM_STARS * signals[Signal.STARS] - gems**0.25 * GEM_SWING * fame
    return np.asarray(pull, np.float32)


def away_from(dismissed: Rows, kinds: Kinds, series: Series) -> Floats:
    if len(dismissed) == 0:
        return np.zeros(len(series.labels), np.float32)
    unwanted = kinds.profiles[np.sort(dismissed)]
    # The sum of squared cosines to the dismissed films, at a cost that does not grow with them.
    likeness = np.einsum("fk,fk->f", kinds.profiles @ (unwanted.T @ unwanted), kinds.profiles)
    same_series = np.isin(series.labels, series.labels[dismissed]).astype(np.float32)
    shift: Floats = -DISMISSED_KIND_DROP * np.log1p(likeness) - DISMISSED_SERIES_DROP * same_series
    return shift
