"""A visitor's ratings beside the crowd's for the same films."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.exploring.results import Exploration
from ratefive.services.site import Site
from ratefive_models.data import LOVED_STARS, telling

MOST_RATINGS = 3_000  # the latest; more change no figure, and slow the page
# Imaginary average films in each category, so that one film can't make it the favourite.
PRIOR_FILMS = 2
FEWEST_IN_A_CROWD = 5  # ratings of a film, before a disagreement with them is shown
LEAST_DISAGREEMENT = 0.75  # stars


@dataclass(frozen=True)
class Opinion:
    film: Film
    stars: float
    crowd: float  # the mean stars of the data set's people
    crowd_size: int
    is_offered: bool  # a film that doesn't suit their age counts, but is not named

    @property
    def gap(self) -> float:
        return self.stars - self.crowd


@dataclass(frozen=True)
class Category:
    """The rated films that share a genre, a decade or a director."""

    name: str
    count: int
    stars: float  # the visitor's mean
    crowd: float  # the crowd's, for the same films


@dataclass(frozen=True)
class TasteReport:
    opinions: list[Opinion]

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
        for opinion in self.opinions:
            for name in names_of(opinion.film):
                by_name[name].append(opinion)
        categories = (
            Category(name, len(own), fmean(o.stars for o in own), fmean(o.crowd for o in own))
            for name, own in by_name.items()
        )
        usual = fmean(each.crowd for each in self.opinions)
        return sorted(
            categories, key=lambda k: (usual - k.stars) * k.count / (k.count + PRIOR_FILMS)
        )


def loved_share(star_counts: Mapping[float, int]) -> float:
    loved = sum(count for stars, count in star_counts.items() if stars >= LOVED_STARS)
    return loved / sum(star_counts.values())


def taste(site: Site, explored: Exploration, answers: Answers) -> TasteReport | None:
    """None until they have rated something that the data set's people have too."""
    given = {film_id: answer.stars for film_id, answer in answers.items() if answer.stars}
    rows = explored.known_rows(given)[-MOST_RATINGS:]
    stats = explored.stats
    opinions = [
        Opinion(
            film,
            given[film.id],
            float(stats.means[row]),
            int(stats.audience[row]),
            site.offers(film),
        )
        for row, film in zip(rows, films_in_order(site, explored.ids_of(rows)), strict=True)
    ]
    return TasteReport(opinions) if opinions else None
