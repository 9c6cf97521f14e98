"""A logistic regression from five of a viewer's ratings to all the films that they loved.

    log odds(love film) = bias[film] + effects[film] · taste
    taste               = Σ terms(rated film, stars) · mixing

It learns from random draws of five, so it knows how little five ratings prove, and what their
stars say.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from ratefive_models.content import Content
from ratefive_models.data import Floats, Rows
from ratefive_models.features.interface import Columns, Query
from ratefive_models.topk import top

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# With fewer viewers it would learn their quirks, so its column is zero.
FEWEST_VIEWERS = 2_000
DRAWN = 5
# It learns the effects of this many of the most loved films. More finds rarer ones, and is slower.
HEAD = 2_000
# Of a film's place, and of a taste. More of these, or more steps, cost time and gain little.
RANK, WIDTH = 64, 48
STEPS, BATCH = 700, 512
LEARNING_RATE, WARM_UP_STEPS = 0.01, 30
USUAL_STARS, STARS_SPREAD = 3.5, 1.5
# Imaginary viewers of every film, so that a few real ones don't place it far from the middle.
PRIOR_VIEWERS = 20


@dataclass(frozen=True)
class Logistic:
    WEIGHTS: ClassVar = {"logistic": 0.0}

    places: Floats  # (films, figures) among the viewers' tastes, and in fame and stars
    usual_terms: Floats  # (terms,) of a viewer's rating
    mixing: Floats  # (terms, width)
    effects: Floats  # (films, width)
    biases: Floats  # (films,)

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        if panel.ratings.person_count >= FEWEST_VIEWERS:
            return cls(*_learn(panel))
        films = panel.ratings.film_count
        shapes = (films, 0), 0, (0, 0), (films, 0), films
        places, usual_terms, mixing, effects, biases = (np.zeros(s, np.float32) for s in shapes)
        return cls(places, usual_terms, mixing, effects, biases)

    def for_films(self, rows: Rows, content: Content) -> Self:
        fill, lowest = content.cold_start.fill, self.biases.min()
        biases = fill(self.biases[rows] - lowest) + lowest  # a film with no lender gets the lowest
        places, effects = fill(self.places[rows]), fill(self.effects[rows])
        return replace(self, places=places, effects=effects, biases=biases)

    def score(self, query: Query, rows: Rows) -> Columns:
        taste = query.once(self._pulls).sum(axis=0) @ self.mixing
        return {"logistic": self.biases[rows] + self.effects[rows] @ taste}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        by_term = slopes["logistic"][:, None] * self.effects[rows] @ self.mixing.T
        return by_term @ query.once(self._pulls).T

    def _pulls(self, query: Query) -> Floats:
        """A longer history counts as five ratings. The ranker learns how far to trust it."""
        films, stars = query.history.films, query.history.stars
        pulls = _terms(self.places[films], stars)
        pulls -= self.usual_terms
        pulls *= DRAWN / max(len(films), DRAWN)
        return pulls


def _terms(places: Floats, stars: Floats) -> Floats:
    """Each film's place three times: for rating it at all, how highly, and how strongly."""
    highly = ((stars - USUAL_STARS) / STARS_SPREAD)[..., None]
    return np.concatenate((places, highly * places, np.abs(highly) * places), axis=-1)


def _places(panel: "Panel") -> Floats:
    """A film stands in the middle of those who watched it."""
    audience = panel.watched.sum(axis=0) + PRIOR_VIEWERS
    scale = np.asarray(panel.watched.sum(axis=1) ** -0.5, np.float32)
    viewers = panel.svd(panel.watched, scale, RANK).viewers * scale[:, None]
    tastes = panel.watched.T @ viewers / audience[:, None]
    figures = np.column_stack((tastes, np.log(audience), panel.star_model.baselines))
    figures -= np.average(figures, axis=0, weights=audience)
    figures /= np.sqrt(np.average(figures**2, axis=0, weights=audience)) + 1e-9
    return np.column_stack((figures, np.ones(len(figures)))).astype(np.float32)


def _learn(panel: "Panel") -> tuple[Floats, Floats, Floats, Floats, Floats]:
    ratings, places, rng = panel.ratings, _places(panel), np.random.default_rng(0)
    usual_log_odds = logit((panel.loved.sum(axis=0) + 1) / (ratings.person_count + 2))
    head = top(usual_log_odds, HEAD)
    loved = panel.loved[:, head].astype(np.bool_).toarray()
    column_of = np.full(ratings.film_count, -1)
    column_of[head] = np.arange(len(head))
    lengths = ratings.lengths()

    def draw(count: int) -> tuple[NDArray[np.int64], Rows, Floats]:
        viewers = rng.integers(ratings.person_count, size=count)
        at = ratings.starts[viewers, None] + rng.integers(
            lengths[viewers, None], size=(count, DRAWN)
        )
        films = ratings.films[at]
        return viewers, films, _terms(places[films], ratings.stars[at])

    usual_terms = draw(20 * BATCH)[2].mean(axis=(0, 1))
    mixing = 0.04 * rng.standard_normal((len(usual_terms), WIDTH), np.float32)
    effects = 0.02 * rng.standard_normal((len(head), WIDTH), np.float32)
    biases = usual_log_odds[head]
    optimisers = [_Adam(each) for each in (mixing, effects, biases)]
    for step in range(1, STEPS + 1):
        viewers, films, terms = draw(BATCH)
        inputs = (terms - usual_terms).sum(axis=1)
        tastes = inputs @ mixing
        # The logistic function, by way of tanh, which is several times as quick.
        errors = (1 + np.tanh((tastes @ effects.T + biases) / 2)) / 2 - loved[viewers]
        columns = column_of[films]
        errors[np.nonzero(columns >= 0)[0], columns[columns >= 0]] = 0  # those were given away
        slopes = inputs.T @ (errors @ effects), errors.T @ tastes, errors.sum(axis=0)
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - step / STEPS)
        for optimiser, slope in zip(optimisers, slopes, strict=True):
            optimiser.step(slope / BATCH, rate)

    # Any other film is taken for an average one of these, with fewer lovers.
    all_effects = np.tile(effects.mean(axis=0), (ratings.film_count, 1))
    all_biases = usual_log_odds + np.mean(biases - usual_log_odds[head])
    all_effects[head], all_biases[head] = effects, biases
    return places, usual_terms, mixing, all_effects, all_biases


class _Adam:
    """Moves its weights in place (Kingma and Ba, 2015)."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self._steps = weights, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, slope: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.01 * (np.square(slope) - self._square)
        spread = np.sqrt(self._square / (1 - 0.99**self._steps)) + 1e-4
        self._weights -= rate / (1 - 0.9**self._steps) * self._mean / spread
