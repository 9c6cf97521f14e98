"""Movie night for programs: several people's ratings in, picks for them all out."""

from typing import Self

from apiflask import APIBlueprint
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ratefive.services.recommending.group_picks import MOST_PEOPLE, GroupPick, group_picks
from ratefive.services.recommending.steering import GroupSteering, Steering
from ratefive.web.api.film_lists import FilmLists
from ratefive.web.api.schemas import MOST_RATINGS, Count, FilmOut, RatingIn, Skipped, SkipUnknown
from ratefive.web.context import site


class PersonIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ratings: list[RatingIn] = Field(max_length=MOST_RATINGS)


class GroupPicksIn(GroupSteering):
    people: list[PersonIn] = Field(min_length=1, max_length=MOST_PEOPLE)
    count: Count = 5
    skip_unknown: SkipUnknown = False

    @model_validator(mode="after")
    def is_within_the_limit(self) -> Self:
        if sum(len(person.ratings) for person in self.people) > MOST_RATINGS:
            raise ValueError(f"all people together can have at most {MOST_RATINGS} ratings")
        return self


class GroupPickOut(BaseModel):
    film: FilmOut
    predicted_stars: list[float] = Field(description="For each person, in the order given.")

    @classmethod
    def of(cls, pick: GroupPick) -> Self:
        stars = [round(each, 3) for each in pick.predicted_stars]
        return cls(film=FilmOut.of(site(), pick.film), predicted_stars=stars)


class GroupPicksOut(BaseModel):
    picks: list[GroupPickOut]
    skipped: Skipped


def add_to(blueprint: APIBlueprint) -> None:
    @blueprint.post("/group-picks")
    @blueprint.input(GroupPicksIn, arg_name="body")
    @blueprint.output(GroupPicksOut)
    @blueprint.doc(responses=[400, 413, 415, 429, 503])
    def post_group_picks(body: GroupPicksIn) -> GroupPicksOut:
        """Picks that suit several people

        The same picks as a movie night gives: none that one of them has rated, or would hate.
        """
        lists = FilmLists(body.skip_unknown)
        people = [
            lists.ratings(f"people.{position}.ratings", person.ratings)
            for position, person in enumerate(body.people)
        ]
        steering = Steering(**body.model_dump(exclude={"people", "count", "skip_unknown"}))
        found = group_picks(site(), people, body.count, steering)
        return GroupPicksOut(picks=[GroupPickOut.of(pick) for pick in found], skipped=lists.skipped)
