"""Methods that go by what a film is like, and not by who else rated it."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from ratefive_models.biases import fit_biases
from ratefive_models.content.series import find_series
from ratefive_models.content.tfidf import Terms
from ratefive_models.data import LIKED_STARS, Floats, Mask, Rows, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.facts import FactTable
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.topk import best, films_left

# Added to the sum of similarities, so that one similar film can't decide a prediction.
DAMPING = 1.0


def linear(data: TrainingData) -> Fitted:
    """stars = the person's bias + one regression on the film's facts, the same for everyone"""
    ratings, facts = data.ratings, FactTable.of(data.films).required()
    columns = np.column_stack((facts.genres, facts.standard_numbers(), np.isnan(facts.numbers)))
    user_biases = fit_biases(ratings).user_biases
    model = Ridge().fit(columns[ratings.films], ratings.stars - user_biases[ratings.people()])
    by_film = model.predict(columns)
    return Fitted(
        lambda person, films: user_biases[person] + by_film[films],
        note=f"Facts known: {', '.join(facts.names)}.",
    )


def tfidf_profile(data: TrainingData) -> Fitted:
    """A person is the sum of their films' TF-IDF vectors. The nearest films are their top ten."""
    ratings = data.ratings
    terms = Terms.of(data.films, find_series(data.films, ratings.audience())).matrix()
    if terms.shape[1] == 0:
        raise UnfitDataError("No two titles share a genre, maker, tag or word.")
    terms = normalize(terms)
    biases = fit_biases(ratings)
    residuals = biases.residuals(ratings)

    def stars(person: int, films: Rows) -> Floats:
        own = residuals.history(person)
        rated, asked = terms[own.films].T, terms[films]
        total, weight = asked @ (rated @ own.stars), asked @ (rated @ np.ones_like(own.stars))
        expected = biases.stars(person, films)
        return np.asarray(expected + total / (weight + DAMPING), np.float32)

    def choose(person: int, count: int, allowed: Mask) -> Rows:
        own = ratings.history(person)
        profile = terms[own.films].T @ (own.stars >= LIKED_STARS).astype(np.float32)
        return best(terms @ profile, films_left(allowed), count)

    return Fitted(stars, choose=choose)
