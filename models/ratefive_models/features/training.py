"""Fits the signals behind the picks, from a panel of the data set's people."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.utils.extmath import randomized_svd

from ratefive_models import sampling
from ratefive_models.content.cold_start import StandIns
from ratefive_models.data import DUD_STARS, LOVED_STARS, Floats, Ratings, Rows, TrainingData
from ratefive_models.features.demographics import fit_demographics
from ratefive_models.features.ease import Habits
from ratefive_models.features.kindred import Kindred
from ratefive_models.features.kinds import Kinds
from ratefive_models.features.signals import Signals
from ratefive_models.features.svdpp.model import StarModel

# Every request reads the whole panel: more knows more about rare films, and answers more slowly.
PANEL_RATINGS = 3_000_000
PANEL_VIEWERS = 20_000
# More components tell finer tastes apart, and follow more noise.
FIT_RANK, HABIT_RANK = 40, 128
# The components whose strengths serve as ridge penalties, which suits any size of panel.
BROAD_HABITS, FINE_HABITS = 4, 60
# Damps famous films, which would otherwise take up all the components.
FAME_DAMPING, FAME_PRIOR = 0.25, 10
# Imaginary ratings of every film, so that a few real ones make it neither safe nor risky.
PRIOR_DUDS, PRIOR_OTHERS = 3, 17


def fit_signals(
    ratings: Ratings,
    person_keys: NDArray[np.int64],
    stars: StarModel,
    kinds: Kinds,
    stand_ins: StandIns,
) -> Signals:
    panel = ratings.of_people(_panel(ratings, person_keys)).matrix()
    watched, loved = (panel > 0).astype(np.float32), (panel >= LOVED_STARS).astype(np.float32)
    audience = watched.sum(axis=0)
    duds = audience - (panel > DUD_STARS).astype(np.float32).sum(axis=0)
    return Signals(
        _fit_kindred(panel, watched, loved),
        _fit_habits(watched, loved),
        kinds,
        stars,
        stand_ins,
        log_lovers=np.log1p(loved.sum(axis=0)),
        log_audience=np.log1p(audience),
        log_dud_odds=np.log((duds + PRIOR_DUDS) / (audience - duds + PRIOR_OTHERS)),
    )


def with_demographics(signals: Signals, data: TrainingData) -> Signals:
    """For signals that were fitted on all of `data`."""
    panel = data.of_people(_panel(data.ratings, data.person_keys))
    demographics = fit_demographics(panel.ratings, panel.groups, signals.stars)
    return replace(signals, demographics=demographics)


def _panel(ratings: Ratings, person_keys: NDArray[np.int64]) -> Rows:
    people = sampling.queue(ratings, person_keys)[:PANEL_VIEWERS]
    return np.sort(sampling.as_many_as_fit(ratings, people, most_ratings=PANEL_RATINGS))


def _fit_kindred(panel: csr_array, watched: csr_array, loved: csr_array) -> Kindred:
    lengths, audience = watched.sum(axis=1), watched.sum(axis=0) + 1
    viewer_scale, film_scale = np.asarray(lengths**-0.5, np.float32), _damping(watched)
    viewers, strengths, films = _components(watched, viewer_scale, film_scale, FIT_RANK)
    return Kindred(
        stars=panel.T.tocsr(),
        watched=watched.T.tocsr(),
        loved=loved.T.tocsr(),
        lengths=lengths,
        film_fits=films / film_scale[:, None],
        # Scaled once more, so that the product is a share of the viewer's history.
        viewer_fits=np.ascontiguousarray((viewers * strengths).T * viewer_scale),
        popularity=audience / audience.sum(),
    )


def _fit_habits(watched: csr_array, loved: csr_array) -> Habits:
    viewer_scale, film_scale = (
        np.asarray(watched.sum(axis=1) ** -0.25, np.float32),
        _damping(watched),
    )
    viewers, strengths, films = _components(watched + loved, viewer_scale, film_scale, HABIT_RANK)
    broad, fine = (
        strengths / (strengths**2 + strengths[: place + 1].min() ** 2)
        for place in (BROAD_HABITS, FINE_HABITS)
    )
    ever_loved = np.flatnonzero(loved.sum(axis=0)).astype(np.int32)
    effects = loved.T.tocsr()[ever_loved] @ (viewers * viewer_scale[:, None])
    return Habits(films * film_scale[:, None], ever_loved, effects.T.copy(), broad, fine)


def _damping(watched: csr_array) -> Floats:
    damping: Floats = (watched.sum(axis=0) + FAME_PRIOR) ** -FAME_DAMPING
    return damping


def _components(
    matrix: csr_array, viewer_scale: Floats, film_scale: Floats, rank: int
) -> tuple[Floats, Floats, Floats]:
    """The leading SVD of the scaled matrix: (viewers, rank), (rank,) and (films, rank)."""
    scaled = diags_array(viewer_scale) @ matrix @ diags_array(film_scale)
    viewers, strengths, films = randomized_svd(scaled, rank, n_iter=3, random_state=0)
    real = strengths > 1e-4 * strengths[0]  # a tiny panel has fewer, and the rest are rounding
    return viewers[:, real], strengths[real], np.ascontiguousarray(films[real].T)
