"""A trained recommender, with the map from films' ids to its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from ratefive.domain.entries import Answers, Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.services.connections.library import View
from ratefive.services.training.film_rows import FilmRows
from ratefive_models.content.facets import Facets
from ratefive_models.content.search_index import SearchIndex
from ratefive_models.data import Floats, History, Mask, Rows
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking.ranker import RankingFit

ALIKE_KEPT = 200


@dataclass(frozen=True)
class Model(FilmRows):
    """A recommender. A film that came after training has no row in it."""

    recommender: Recommender
    listed: Mask  # (films,) false for one that is only here as a visitor rated or holds it
    facets: Facets
    search: SearchIndex
    private: Mask | None = None  # (films,) those that it knows by a media server's facts
    only_held: Mask | None = None  # (films,) the unlisted ones that no visitor had rated
    ranking: RankingFit | None = None  # for the next retrain to keep
    library: Mask | None = None  # (films,) of whoever is looking, if they have one
    left_out: Mask | None = None  # (films,) for them these have no row, as one would show a holder

    @cached_property
    def _row_by_id(self) -> Rows:
        rows = super()._row_by_id
        if self.left_out is not None:
            rows[self.film_ids[self.left_out]] = -1
        return rows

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

    @cached_property
    def knows_ages(self) -> bool:
        return not np.isnan(self.facets.min_ages).all()

    @cached_property
    def limited_to(self) -> Callable[[int], "Model"]:
        """The same model, listing only the films that suit an age. Each has caches of its own."""
        return cache(lambda age: replace(self, listed=self.listed & self.facets.suiting(age)))

    def seen_in(self, view: View) -> "Model":
        """The same model, with the view's library and without a trace of the films it hides."""
        is_public = self.private is None and self.only_held is None
        if is_public and not view.private and view.library is None:
            return self
        return view.memo.derived_from("model", self, lambda: self._seen_in(view))

    def _seen_in(self, view: View) -> "Model":
        known = ~self.among(view.hidden)
        if self.private is not None:  # one that has turned public waits for the next snapshot
            known &= ~self.private | self.among(view.private)
        held = self.among(view.library or ())
        left_out = None if self.only_held is None else self.only_held & ~held
        if left_out is not None:
            known &= ~left_out
        listed = (self.listed | held) & known & ~self.among(view.departed)
        certified = np.array(list(map(view.min_ages.get, self.film_ids.tolist())), np.float32)
        facets = replace(self.facets, min_ages=np.fmax(self.facets.min_ages, certified))
        library = None if view.library is None else held
        seen = replace(self, listed=listed, facets=facets, library=library, left_out=left_out)
        if known.all():
            return seen
        return replace(seen, facets=facets.among(known), search=self.search.among(known))

    def by_library(self, in_library: bool | None) -> Mask:
        """The films that are in the library, or those that are not, or all for None."""
        if in_library is None:
            return np.ones(len(self.film_ids), np.bool_)
        if self.library is None:
            raise BadInputError(
                "You have no library here to choose by; a member can link theirs on their "
                "account page."
            )
        return self.library if in_library else ~self.library

    def done_with(self, answers: Answers) -> Mask:
        history, done = self.history(answers), np.zeros(len(self.film_ids), np.bool_)
        done[history.films] = done[history.seen] = done[history.dismissed] = True
        return done

    def history(self, answers: Answers, profile: Profile = NOBODY) -> History:
        film_ids, stars = as_arrays(answers)
        rows = self.rows_of(film_ids)
        is_rated = (rows >= 0) & (stars > 0)
        marked: dict[Kind, list[int]] = {kind: [] for kind in Kind}
        for place in np.flatnonzero((rows >= 0) & ~is_rated).tolist():
            marked[answers[film_ids[place]].kind].append(rows[place])
        seen, dismissed, unseen, watchlist = (
            np.array(sorted(marked[kind]), np.int32)
            for kind in (Kind.SEEN, Kind.DISMISSED, Kind.UNSEEN, Kind.WATCHLIST)
        )
        return History(
            rows[is_rated], stars[is_rated], seen, dismissed, unseen, watchlist, profile.groups
        )


def as_arrays(answers: Answers) -> tuple[NDArray[np.int64], Floats]:
    """The film ids and their stars, which are NaN where there are none."""
    stars = np.array(list(map(attrgetter("stars"), answers.values())), np.float32)
    return np.fromiter(answers, np.int64, len(answers)), stars
