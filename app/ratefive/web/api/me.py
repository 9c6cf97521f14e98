"""A member's own ratings and picks. `bearer` lets no request in here without their token."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, cast

from apiflask import APIBlueprint
from flask import request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ratefive.domain.entries import Kind
from ratefive.services.catalogue import films
from ratefive.services.ratings import bulk, entries, profiles
from ratefive.services.recommending.steering import Id, Steering
from ratefive.web.api.bearer import SCHEME
from ratefive.web.api.film_lists import FilmLists
from ratefive.web.api.schemas import (
    MOST_RATINGS,
    Count,
    FilmIn,
    FilmOut,
    PicksOut,
    RatingIn,
    Skipped,
    SkipUnknown,
)
from ratefive.web.context import site, visitor

MOST_ON_A_PAGE = 1_000

blueprint = APIBlueprint("me", __name__, url_prefix="/me", tag="Your own ratings and picks")


class RatingsPageIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    count: Annotated[int, Field(ge=1, le=MOST_ON_A_PAGE)] = 100
    after: Id = Field(0, description="The `next_after` of the page before.")


class RatingOut(BaseModel):
    film: FilmOut
    stars: float
    rated_at: datetime | None = Field(description="Null if an imported file didn't say.")


class RatingsPageOut(BaseModel):
    ratings: list[RatingOut]
    next_after: int | None = Field(description="Null on the last page.")


class RatingsIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ratings: list[RatingIn] = Field(max_length=MOST_RATINGS)
    skip_unknown: SkipUnknown = False


class SavedOut(BaseModel):
    saved: int = Field(description="How many films got new stars.")
    unchanged: int = Field(description="How many had these stars already.")
    skipped: Skipped


class MyPicksIn(Steering):
    count: Count = 5

    @model_validator(mode="before")
    @classmethod
    def with_whole_lists(cls, given: dict[str, Any]) -> dict[str, Any]:
        """APIFlask passes on only the first value of a parameter that is repeated."""
        lists = (name for name, field in cls.model_fields.items() if field.default == [])
        return given | {name: request.args.getlist(name) for name in lists}


@blueprint.get("/ratings")
@blueprint.input(RatingsPageIn, location="query", arg_name="query")
@blueprint.output(RatingsPageOut)
@blueprint.doc(security=SCHEME, responses=[429, 503])
def get_my_ratings(query: RatingsPageIn) -> RatingsPageOut:
    """Your ratings, a page at a time, in order of film id"""
    rows, next_after = bulk.page(site(), visitor(), query.after, query.count)
    ratings = [
        RatingOut(
            film=FilmOut.of(site(), film), stars=cast(float, entry.stars), rated_at=entry.date
        )
        for film, entry in rows
    ]
    return RatingsPageOut(ratings=ratings, next_after=next_after)


@blueprint.post("/ratings")
@blueprint.input(RatingsIn, arg_name="body")
@blueprint.output(SavedOut)
@blueprint.doc(security=SCHEME, responses=[400, 413, 415, 429, 503])
def save_my_ratings(body: RatingsIn) -> SavedOut:
    """Save one rating or many

    All are saved, or none. Where a film is rated twice, the last rating counts.
    """
    lists = FilmLists(body.skip_unknown)
    given = lists.ratings("ratings", body.ratings)
    saved = bulk.rate(site(), visitor(), given)
    return SavedOut(saved=saved, unchanged=len(given) - saved, skipped=lists.skipped)


@blueprint.delete("/ratings")
@blueprint.input(FilmIn, location="query", arg_name="named")
@blueprint.output({}, status_code=HTTPStatus.NO_CONTENT.value)
@blueprint.doc(security=SCHEME, responses=[429, 503])
def remove_my_rating(named: FilmIn) -> str:
    """Remove your rating of one film, if it has one"""
    for film_id in filter(None, films.ids_for(site(), [named])):
        entries.remove(site(), visitor(), film_id, Kind.RATED)
    return ""


@blueprint.get("/picks")
@blueprint.input(MyPicksIn, location="query", arg_name="query")
@blueprint.output(PicksOut)
@blueprint.doc(security=SCHEME, responses=[429, 503])
def get_my_picks(query: MyPicksIn) -> PicksOut:
    """Your picks, from all that you have said about films"""
    answers, profile = entries.answers(site(), visitor()), profiles.for_picks(site(), visitor())
    return PicksOut.of(site(), answers, query.count, query, profile)
