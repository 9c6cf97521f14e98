"""Finding the films that a body's lists name, and noting those that are skipped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ratefive.domain.entries import Answer, Kind, answer
from ratefive.services.catalogue import films
from ratefive.web.api.schemas import FilmIn, RatingIn, SkippedOut
from ratefive.web.context import site

Named = TypeVar("Named", bound=FilmIn)


@dataclass
class FilmLists:
    """For one request. `path` says where in its body a list is."""

    skip_unknown: bool
    skipped: list[SkippedOut] = field(default_factory=list)

    def ratings(self, path: str, given: Sequence[RatingIn]) -> dict[int, Answer]:
        """Where a film is rated twice, the last rating counts."""
        known = self._known(path, given)
        return {film_id: answer(Kind.RATED, each.stars) for film_id, each in known}

    def marked(self, path: str, given: Sequence[FilmIn], kind: Kind) -> dict[int, Answer]:
        return {film_id: answer(kind) for film_id, _ in self._known(path, given)}

    def _known(self, path: str, given: Sequence[Named]) -> Iterator[tuple[int, Named]]:
        film_ids = films.ids_for(site(), given, skip_unknown=self.skip_unknown)
        for position, (film_id, named) in enumerate(zip(film_ids, given, strict=True)):
            if film_id is None:
                self.skipped.append(SkippedOut(path=path, position=position, **named.model_dump()))
            else:
                yield film_id, named
