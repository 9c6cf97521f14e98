"""Methods that put a person in a group, and predict what that group gives."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ratefive_models.biases import fit_biases, item_means
from ratefive_models.data import Floats, Ratings, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.features.demographics import membership
from ratefive_models.lab.methods.interface import Fitted

# People are clustered by this many leading components, as their own rows hardly overlap.
CLUSTERS, COMPONENTS = 8, 10
# Damping, in ratings. It is higher for demographic groups, as a person is in several at once.
CLUSTER_PRIOR, GROUP_PRIOR = 15, 60


def k_means(data: TrainingData) -> Fitted:
    """stars = the biases + the mean residual of the person's cluster for the film"""
    biases = fit_biases(data.ratings)
    residuals = biases.residuals(data.ratings)
    people, strengths, _ = randomized_svd(residuals.matrix(), COMPONENTS, random_state=0)
    points = normalize(people * strengths).round(4)
    count = min(CLUSTERS, len(np.unique(points, axis=0)))
    cluster_of = KMeans(count, n_init=3, random_state=0).fit_predict(points)
    members = np.equal.outer(np.arange(count), cluster_of).astype(np.float32)
    offsets = _mean_residuals(members, residuals, CLUSTER_PRIOR)
    return Fitted(
        lambda person, films: biases.stars(person, films) + offsets[cluster_of[person], films]
    )


def demographic(data: TrainingData) -> Fitted:
    """stars = the film's mean + the mean residual of each group that the person is in"""
    ratings = data.ratings
    names, members = membership(data.groups)
    if not names:
        raise UnfitDataError("The data set gives no age, gender or occupation.")
    means = item_means(ratings)
    residuals = ratings.with_stars(ratings.stars - means[ratings.films])
    offsets = _mean_residuals(members, residuals, GROUP_PRIOR)
    return Fitted(
        lambda person, films: means[films] + members[:, person] @ offsets[:, films],
        note="It uses nothing that the person rated.",
    )


def _mean_residuals(members: Floats, residuals: Ratings, prior: float) -> Floats:
    """Damped means, shape (groups, films). `members` is ones and zeros, shape (groups, people)."""
    totals = members @ residuals.matrix()
    counts = members @ residuals.ones()
    offsets: Floats = totals / (counts + prior)
    return offsets
