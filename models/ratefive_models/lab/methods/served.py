"""What the site uses, trained and asked just as the site does."""

from dataclasses import replace
from typing import Any

import numpy as np

from ratefive_models.data import History, Mask, Rows, TrainingData
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.star_fits import TrainingSettings
from ratefive_models.training import train


def served(data: TrainingData, **settings: Any) -> Fitted:
    trained = train(data, TrainingSettings(SvdppSettings(**settings)), lambda _stage, _done: None)
    recommender = trained.recommender

    def history(person: int) -> History:
        return replace(data.ratings.history(person), groups=data.groups[person])

    def choose(person: int, count: int, allowed: Mask) -> Rows:
        picks = recommender.picks(recommender.query(history(person)), count, allowed)
        return np.array([pick.film for pick in picks], np.int32)

    tuned = " Its settings were tuned on these same ratings, so it scores a little too well."
    return Fitted(
        lambda person, films: recommender.predict(history(person), films),
        choose=choose,
        note="Its time to fit is that of a whole retrain, tests included." + tuned * bool(settings),
    )


def stars_alone(data: TrainingData, **settings: Any) -> Fitted:
    """Only SVD++, for tuning: no other part has settings, and this takes a tenth of the time."""
    model = fit_stars(data.ratings, data.films, SvdppSettings(**settings), lambda _done: None)
    return Fitted(
        lambda person, films: model.predict(model.fold_in(data.ratings.history(person)), films)
    )
