"""The API's bodies. The OpenAPI document is made from these."""

from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    model_validator,
)

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film, imdb_id_of
from ratefive.domain.origins import main_language
from ratefive.domain.profiles import Profile
from ratefive.services.catalogue.films import LONGEST_SEARCH
from ratefive.services.recommending.picks import MOST_PICKS, picks
from ratefive.services.recommending.reasons import Pick
from ratefive.services.recommending.similar import moods_of
from ratefive.services.recommending.steering import (
    Age,
    Filter,
    Id,
    InLibrary,
    NotBoolean,
    Steering,
    held_back_by,
)
from ratefive.services.site import Site

MOST_RATINGS = 20_000


def _with_prefix(imdb_id: str) -> str:
    return imdb_id_of(int(imdb_id.removeprefix("tt")))


ImdbId = Annotated[
    str,
    Field(pattern=r"^(tt)?[0-9]{1,12}$", coerce_numbers_to_str=True),
    AfterValidator(_with_prefix),
]
Count = Annotated[int, Field(ge=1, le=MOST_PICKS), NotBoolean]
SkipUnknown = Annotated[
    bool,
    Field(description="List unknown films in `skipped`, in place of a 422."),
]


class FilmIn(BaseModel):
    """A film, named by one of its ids."""

    film_id: Id | None = None
    movielens_id: Id | None = None
    imdb_id: ImdbId | None = None
    tmdb_id: Id | None = None

    @model_validator(mode="after")
    def names_a_film(self) -> Self:
        if {self.film_id, self.movielens_id, self.imdb_id, self.tmdb_id} == {None}:
            raise ValueError("name the film by film_id, movielens_id, imdb_id or tmdb_id")
        return self


class RatingIn(FilmIn):
    """Stars for a film, which is named by one of its ids."""

    stars: Annotated[float, Field(ge=0.5, le=5, multiple_of=0.5), NotBoolean]


class ProfileIn(BaseModel):
    """Where the data set has these, someone with few ratings starts from people like them."""

    model_config = ConfigDict(extra="forbid")

    age: Id | None = None
    gender: str | None = None
    occupation: str | None = None


class PicksIn(Steering):
    ratings: list[RatingIn] = Field(max_length=MOST_RATINGS)
    count: Count = 5
    profile: ProfileIn = ProfileIn()
    seen: list[FilmIn] = Field([], description="Watched but not rated, so never picked.")
    unseen: list[FilmIn] = Field([], description="Not watched, so `new_to_me` leaves them in.")
    dismissed: list[FilmIn] = Field([], description="Never picked, and less of what is like them.")
    watchlist: list[FilmIn] = Field([], description="For `from_watchlist`.")
    skip_unknown: SkipUnknown = False

    @model_validator(mode="after")
    def is_within_the_limit(self) -> Self:
        named = [*self.ratings, *self.seen, *self.unseen, *self.dismissed, *self.watchlist]
        if len(named) > MOST_RATINGS:
            raise ValueError(f"at most {MOST_RATINGS} films can be named in one request")
        return self


class SearchIn(BaseModel):
    q: str = Field(max_length=LONGEST_SEARCH, description="A title, a name, a plot or a mood.")
    count: Count = 20
    in_library: InLibrary = Field(None, description="As for picks.")


class SimilarIn(BaseModel):
    count: Count = 10
    more: str | None = Field(None, description="A mood to have more of, or `shorter`.")
    less: str | None = Field(None, description="A mood to have less of.")
    suits_age: Age | None = Field(None, description="Only films known to suit this age.")


class SkippedOut(FilmIn):
    """An unknown film, with the ids that were sent for it."""

    path: str = Field(description="Of its list in the body, such as `people.0.ratings`.")
    position: int = Field(description="In that list, from 0.")


Skipped = Annotated[list[SkippedOut], Field(description="Empty without `skip_unknown`.")]


class CreditOut(BaseModel):
    text: str
    url: str | None
    licence: str | None
    licence_url: str | None


class FilmOut(BaseModel):
    """Whatever is unknown is null."""

    id: int
    title: str
    year: int | None
    genres: list[str]
    movielens_id: int | None
    imdb_id: str | None
    tmdb_id: int | None
    runtime: int | None = Field(description="In minutes.")
    directors: list[str] | None
    language: str | None = Field(description="The main one, named in English.")
    min_age: int | None = Field(description="The youngest age that it suits.")
    moods: list[str] = Field(description="Labelled or else inferred, the strongest first.")
    summary: str | None
    summary_credit: CreditOut | None = Field(description="Show it wherever you show the summary.")
    unrated: bool = Field(description="Nobody in the data set has rated it.")
    new: bool = Field(description="It is unrated, and came out this year or in the two before.")

    @classmethod
    def of(cls, site: Site, film: Film) -> Self:
        credit = film.summary_credit
        moods = [] if film.is_hidden else film.facts.strongest_moods or moods_of(site, film.id)
        return cls(
            id=film.id,
            title=film.title,
            year=film.year,
            genres=list(film.genres),
            movielens_id=film.movielens_id,
            imdb_id=film.imdb_id,
            tmdb_id=film.tmdb_id,
            runtime=film.facts.runtime,
            directors=list(film.facts.directors) or None,
            language=main_language(film.facts),
            min_age=film.facts.min_age,
            moods=list(moods),
            summary=film.facts.summary,
            summary_credit=CreditOut(**credit._asdict()) if credit else None,
            unrated=film.unrated,
            new=film.is_new,
        )


class PickOut(BaseModel):
    film: FilmOut
    predicted_stars: float
    reason: str = Field(description="One sentence, as on the page.")
    because: list[FilmOut] = Field(description="The rated films like it that did most to bring it.")

    @classmethod
    def of(cls, site: Site, pick: Pick) -> Self:
        return cls(
            film=FilmOut.of(site, pick.film),
            predicted_stars=round(pick.predicted_stars, 3),
            reason=str(pick.reason),
            because=[FilmOut.of(site, film) for film in pick.because],
        )


class PicksOut(BaseModel):
    picks: list[PickOut]
    held_back_by: dict[Filter, int] | None = Field(
        description="Null, unless fewer picks are left than were asked for. Then it has each "
        "filter in use, with how many more films there would be without it."
    )
    skipped: Skipped = []

    @classmethod
    def of(
        cls, site: Site, answers: Answers, count: int, steering: Steering, profile: Profile
    ) -> Self:
        found = picks(site, answers, count, steering=steering, profile=profile)
        held_back = held_back_by(site, answers, steering) if len(found) < count else None
        return cls(picks=[PickOut.of(site, pick) for pick in found], held_back_by=held_back)


class FilmsOut(BaseModel):
    films: list[FilmOut]


ERROR = {
    "type": "object",
    "properties": {"message": {"type": "string", "description": "Names the cause."}},
    "required": ["message"],
}
