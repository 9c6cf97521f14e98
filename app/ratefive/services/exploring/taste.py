"""A visitor's ratings, beside the crowd's where it has rated the same films."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import own_films
from ratefive.services.exploring.results import Exploration
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.data import LOVED_STARS, telling

MOST_RATINGS = 3_000  # the latest; more change no figure, and slow the page
# Imaginary average films in each category, so that one film can't make it the favourite.
PRIOR_FILMS = 2
FEWEST_IN_A_CROWD = 5  # ratings of a film, before a disagreement with them is shown
LEAST_DISAGREEMENT = 0.75  # stars


@dataclass(frozen=True)
class Opinion:
    """A rating of a film that the data set's people have rated too."""

    film: Film
    stars: float
    crowd: float  # their mean stars
    crowd_size: int
    is_offered: bool  # a film that doesn't suit the visitor's age counts, but is not named

    @property
    def gap(self) -> float:
        return self.stars - self.crowd


@dataclass(frozen=True)
class Category:
    """The rated films that share a genre, a decade or a director."""

    name: str
    count: int
    stars: float  # the visitor's mean
    compared: int  # how many of them the crowd has rated
    crowd: float | None  # its mean for those


@dataclass(frozen=True)
class TasteReport:
    ratings: list[tuple[Film, float]]
    opinions: list[Opinion]
    usual_stars: float  # the crowd's mean for these films; an unrated one counts as average

    @property
    def user_bias(self) -> float:
        return fmean(each.gap for each in self.opinions)

    def genres(self) -> list[Category]:
        return self._favoured(lambda film: telling(film.genres))

    def decades(self) -> list[Category]:
        return self._favoured(lambda film: [f"{film.year // 10}0s"] if film.year else [])

    def directors(self) -> list[Category]:
        return self._favoured(lambda film: film.facts.directors)

    def disagreements(self, direction: int, count: int) -> list[Opinion]:
        """Where they gave most stars above the crowd (1), or below it (-1)."""
        clear = (
            each
            for each in self.opinions
            if each.is_offered
            and each.crowd_size >= FEWEST_IN_A_CROWD
            and direction * each.gap >= LEAST_DISAGREEMENT
        )
        return sorted(clear, key=lambda each: -direction * each.gap)[:count]

    def _favoured(self, names_of: Callable[[Film], Iterable[str]]) -> list[Category]:
        """The favourite first."""
        by_name = defaultdict(list)
        for film, stars in self.ratings:
            for name in names_of(film):
                by_name[name].append((film.id, stars))
        crowds = {each.film.id: each.crowd for each in self.opinions}
        categories = []
        for name, own in by_name.items():
            theirs = [crowds[film_id] for film_id, _ in own if film_id in crowds]
            mean, crowd = fmean(stars for _, stars in own), fmean(theirs) if theirs else None
            categories.append(Category(name, len(own), mean, len(theirs), crowd))
        return sorted(
            categories,
            key=lambda k: (self.usual_stars - k.stars) * k.count / (k.count + PRIOR_FILMS),
        )


def loved_share(star_counts: Mapping[float, int]) -> float:
    loved = sum(count for stars, count in star_counts.items() if stars >= LOVED_STARS)
    return loved / sum(star_counts.values())


def taste(site: Site, explored: Exploration, answers: Answers) -> TasteReport | None:
    """None until they have rated something."""
    # The model leaves out what they rated while the site had another kind of title, such as books.
    pairs = zip(answers.items(), model_in_service(site).rows_of(answers), strict=True)
    given = [(each, answer.stars) for (each, answer), row in pairs if answer.stars and row >= 0]
    if not (latest := dict(given[-MOST_RATINGS:])):
        return None
    films, stats = own_films(site, latest), explored.stats
    ratings = [(films[film_id], stars) for film_id, stars in latest.items()]
    rows = explored.rows_of(latest)
    opinions = [
        Opinion(film, stars, float(stats.means[row]), int(stats.audience[row]), site.offers(film))
        for (film, stars), row in zip(ratings, rows, strict=True)
        if row >= 0
    ]
    average = np.average(stats.means, weights=stats.audience)
    return TasteReport(ratings, opinions, fmean(np.where(rows >= 0, stats.means[rows], average)))
