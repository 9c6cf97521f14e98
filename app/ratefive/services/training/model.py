"""A trained recommender, with the map from films' ids to its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from ratefive.domain.entries import Answers, Kind
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.services.training.film_rows import FilmRows
from ratefive_models.content.facets import Facets
from ratefive_models.data import History, Mask, Rows
from ratefive_models.pipeline import Recommender

ALIKE_KEPT = 200


@dataclass(frozen=True)
class Model(FilmRows):
    """A recommender. A film that came after training has no row in it."""

    recommender: Recommender
    listed: Mask  # (films,) false for a film that is only here because a visitor rated it
    facets: Facets

    @property
    def groups(self) -> Sequence[str]:
        """Those that a profile can start someone from."""
        kinship = self.recommender.features.kindred.kinship
        return kinship.groups if kinship else ()

    @cached_property
    def most_alike(self) -> Callable[[int], Rows]:
        """A row's most similar listed films. People share their favourites, so these are kept."""
        find = partial(self.recommender.content.similar.to, count=ALIKE_KEPT, allowed=self.listed)
        return lru_cache(maxsize=5_000)(find)

    def having(self, answers: Answers, *kinds: Kind) -> Mask:
        """The films for which a person's answer is of one of these kinds."""
        return self.among(film_id for film_id, each in answers.items() if each.kind in kinds)

    def done_with(self, answers: Answers) -> Mask:
        return self.having(answers, Kind.RATED, Kind.SEEN, Kind.DISMISSED)

    def history(self, answers: Answers, profile: Profile = NOBODY) -> History:
        of_kind: dict[Kind, list[int]] = {kind: [] for kind in Kind}
        for film_id in sorted(answers):
            of_kind[answers[film_id].kind].append(film_id)
        rated = of_kind[Kind.RATED]
        rows = self.rows_of(rated)
        stars = np.array([answers[film_id].stars for film_id in rated], np.float32)
        return History(
            rows[rows >= 0],
            stars[rows >= 0],
            seen=self.known_rows(of_kind[Kind.SEEN]),
            dismissed=self.known_rows(of_kind[Kind.DISMISSED]),
            unseen=self.known_rows(of_kind[Kind.UNSEEN]),
            watchlist=self.known_rows(of_kind[Kind.WATCHLIST]),
            groups=profile.groups,
        )
