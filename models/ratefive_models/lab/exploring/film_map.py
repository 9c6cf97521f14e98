"""Lays films out by t-SNE (van der Maaten and Hinton, 2008) of their learned vectors."""

import numpy as np
from numpy.typing import NDArray
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from ratefive_models.data import Floats
from ratefive_models.lab.exploring.results import FilmMap
from ratefive_models.lab.facts import FactTable
from ratefive_models.topk import best

# More shows more of the catalogue, takes longer, and is sluggish on a phone.
LANDMARKS = 2_000
PERPLEXITY, STEPS = 30, 500
# Any other film goes to the median of its nearest landmarks. A mean could fall between two groups.
ANCHORS, NEIGHBOURS = 3, 10
FEWEST_FILMS = 4
FEWEST_OF_A_GENRE = 5


def fit_map(vectors: Floats, audience: NDArray[np.int32], facts: FactTable) -> FilmMap | None:
    """None where too few films differ to make a map of."""
    directions = normalize(vectors)  # a vector's length mostly tells how many rated the film
    landmarks = best(audience, np.arange(len(audience), dtype=np.int32), LANDMARKS)
    if len(np.unique(directions[landmarks], axis=0)) < FEWEST_FILMS:
        return None
    perplexity = min(PERPLEXITY, (len(landmarks) - 1) / 3)
    laid_out = TSNE(perplexity=perplexity, max_iter=STEPS, random_state=0).fit_transform(
        directions[landmarks]
    )
    laid_out -= (laid_out.min(axis=0) + laid_out.max(axis=0)) / 2
    laid_out /= np.abs(laid_out).max()
    anchors = NearestNeighbors(n_neighbors=ANCHORS).fit(directions[landmarks])
    places = np.median(laid_out[anchors.kneighbors(directions, return_distance=False)], axis=1)
    places[landmarks] = laid_out
    return FilmMap(places, landmarks, _purity(laid_out, facts.genres[landmarks], facts))


def _purity(places: Floats, genres: Floats, facts: FactTable) -> dict[str, float]:
    nearest = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(places) - 1)).fit(places)
    around = genres[nearest.kneighbors(return_distance=False)].mean(axis=1)
    return {
        name: float(around[has > 0, column].mean())
        for column, (name, has) in enumerate(zip(facts.genre_names, genres.T, strict=True))
        if has.sum() >= FEWEST_OF_A_GENRE
    }
