"""What the site uses, trained and asked just as the site does."""

from dataclasses import replace
from typing import Any

import numpy as np

from ratefive_models.data import History, Mask, Rows, TrainingData
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.training import TrainingSettings, train


def served(data: TrainingData, **settings: Any) -> Fitted:
    trained = train(data, TrainingSettings(SvdppSettings(**settings)), lambda _stage, _done: None)
    recommender = trained.recommender

    def history(person: int) -> History:
        return replace(data.ratings.history(person), groups=data.groups[person])

    def choose(person: int, count: int, allowed: Mask) -> Rows:
        picks = recommender.picks(history(person), count, allowed)
        return np.array([pick.film for pick in picks], np.int32)

    tuned = " Its kept settings were tuned on these same ratings, which flatters it a little."
    return Fitted(
        lambda person, films: recommender.predict(history(person), films),
        choose=choose,
        note="Its fit is a whole retrain, with its own tests." + tuned * bool(settings),
    )


def stars_alone(data: TrainingData, **settings: Any) -> Fitted:
    """The one part that has settings, at a tenth of the cost."""
    model = fit_stars(data.ratings, data.films, SvdppSettings(**settings), lambda _done: None)
    return Fitted(
        lambda person, films: model.predict(model.fold_in(data.ratings.history(person)), films)
    )
