"""How good a question each film is for one person: likely to be known, and telling.

The answers so far weigh a sample of the panel's viewers by how like the person each one is.

    known(film)   = Σ weight(viewer) × chance(viewer has seen film)
    telling(film) = how far a "seen it" would move the weights (their Kullback-Leibler divergence)

A film that every kind of viewer has seen moves nothing, so fame alone makes a poor question.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ratefive_models.content import Content
from ratefive_models.data import Floats, History, Rows
from ratefive_models.familiarity import MOST_SEEN
from ratefive_models.features.kindred import Kindred
from ratefive_models.sampling import scramble
from ratefive_models.topk import best

# Every card reads a table of this size twice: larger knows more tastes, and answers more slowly.
FILMS, VIEWERS = 800, 2000
# A longer history is sampled, which bounds the cost.
MOST_ANSWERS = 100
# The mix of a viewer's chance to have seen a film. More of the first trusts exact overlaps, which
# are noisy. They add up to less than one, so that no answer rules a viewer out.
RATED_IT, FITS_THEM, POPULAR = 0.25, 0.65, 0.08
# How much it counts that a viewer gave like stars, and the similarity that opposite stars keep.
AGREEMENT, LEAST_SIMILARITY = 0.7, 0.3
# Sharper follows each answer more closely, and is more easily misled by one.
SHARPNESS = 0.8
# Beyond five, each answer counts for less, or all the weight would fall on one viewer.
FULL_ANSWERS, FADING = 5, 0.2
# More gives better picks, and takes more cards to reach five ratings.
TELLING = 0.5
# What any rating is taken to tell, in nats. More favours fame once the weights have settled.
LEAST_TOLD = 0.01
# Someone who has rated only old films may have been asked about no others, so new ones keep coming.
LEAST_TODAY = 0.5


@dataclass(frozen=True)
class Questions:
    films: Rows  # (asked films,) the most rated
    viewers: Rows  # (sampled viewers,) their places in the panel
    chances: Floats  # (asked films, sampled viewers) that the viewer has seen the film
    weighted_logs: Floats  # (asked films, sampled viewers) chance × log chance
    shares: Floats  # (films,) of the whole panel, who rated it

    def scores(self, history: History, kindred: Kindred, content: Content) -> Floats:
        """On a log scale, shape (films,). A film outside the table has only its fame to go by."""
        weights = softmax(SHARPNESS * self._evidence(history, kindred))
        known, telling = self.shares.copy(), np.zeros_like(self.shares)
        known[self.films] = in_table = self.chances @ weights
        telling[self.films] = self.weighted_logs @ weights / in_table - np.log(in_table)
        # Today's viewers know a film by its grade, and the more so as the answers favour it.
        closest, grades = content.cold_start.closest, content.grades
        today = np.float32(max(grades.today(history), LEAST_TODAY * grades.weight))
        by_grade = MOST_SEEN * np.exp(grades.log_fame[1]) * (known / self.shares)[closest]
        known += today * (by_grade.clip(max=1) - known)
        scores: Floats = np.log(known) + TELLING * np.log(telling[closest] + LEAST_TOLD)
        return scores

    def _evidence(self, history: History, kindred: Kindred) -> Floats:
        """The log chance of these answers from each viewer, shape (sampled viewers,)."""
        films = np.concatenate((history.films, history.seen, history.unseen))
        # By a hash of the film, so that the order of the answers changes nothing.
        sample = np.argsort(scramble(films))[:MOST_ANSWERS]
        is_rated = sample < len(history.films)
        is_seen = sample < len(history.films) + len(history.seen)

        theirs, chances = _look_up(films[sample], self.viewers, kindred, self.shares)
        evidence = np.log(np.where(is_seen[:, None], chances, 1 - chances)).sum(axis=0)
        theirs, own = theirs[is_rated], history.stars[sample[is_rated], None]
        similarity = np.log(LEAST_SIMILARITY + np.exp(-np.square(theirs - own) / 2))
        evidence += AGREEMENT * np.sum(similarity * (theirs > 0), axis=0)
        faded: Floats = evidence * (FULL_ANSWERS / max(len(sample), FULL_ANSWERS)) ** FADING
        return faded


def fit_questions(kindred: Kindred) -> Questions:
    film_count, viewer_count = kindred.stars.shape
    shares = ((np.diff(kindred.stars.indptr) + 1) / (viewer_count + 1)).astype(np.float32)
    films = best(shares, np.arange(film_count, dtype=np.int32), FILMS)
    viewers = np.linspace(0, viewer_count - 1, min(viewer_count, VIEWERS), dtype=np.int32)
    _, chances = _look_up(films, viewers, kindred, shares)
    return Questions(films, viewers, chances, chances * np.log(chances), shares)


def _look_up(films: Rows, viewers: Rows, kindred: Kindred, shares: Floats) -> tuple[Floats, Floats]:
    """The viewers' stars, and their chances to have seen the films: both (films, viewers)."""
    stars = kindred.stars[kindred.cold_start.closest[films]][:, viewers].toarray()
    fits = kindred.watched_fits[films] @ kindred.viewer_fits[:, viewers] * kindred.lengths[viewers]
    chances = FITS_THEM * fits.clip(0, 1) + POPULAR * shares[films, None]
    chances += np.float32(RATED_IT) * (stars > 0)
    return stars, chances
