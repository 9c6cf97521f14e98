"""Like this, but…: the ways in which similar titles can be asked to differ from a film."""

from dataclasses import dataclass

import numpy as np

from ratefive.domain.errors import BadInputError
from ratefive.services.recommending.steering import as_named
from ratefive_models.content.facets import Facets
from ratefive_models.content.moods import A_TOUCH, ABOVE_ALL, CLEARLY
from ratefive_models.data import Mask

SHORTER = "shorter"
# A shorter film lasts at most this share of the time. Nobody would notice a few minutes less.
SHORTER_SHARE = 0.85
LONGEST_SHORTER_MINUTES = 120  # two and a half hours are not short, even beside three
FEATURE_MINUTES = 60  # whoever wants a shorter feature film does not want a short
LONG_MINUTES = 105  # from here on, "shorter" is offered
PG = 8  # as an age
# The films that a children's film leads to suit this age, by whether it is itself for PG's age.
AGE_BELOW_PG, AGE_FROM_PG = 9, 13


@dataclass(frozen=True)
class Turn:
    """`more` and `less` are each a mood's name. `more` can also be "shorter"."""

    more: str | None = None
    less: str | None = None

    @property
    def wording(self) -> str:
        """What follows "Like this, but"."""
        more, less = (self.more or "").casefold(), (self.less or "").casefold()
        parts = more and COMPARATIVES.get(more, f"more {more}"), less and f"less {less}"
        return " and ".join(filter(None, parts))


NO_TURN = Turn()
COMPARATIVES = {
    "funny": "funnier", "light": "lighter", "dark": "darker", "cosy": "cosier", "scary": "scarier",
    "slow": "slower", "quirky": "quirkier", "twisty": "twistier", "gritty": "grittier",
    "tense": "tenser", SHORTER: SHORTER,
}  # fmt: skip
TONES = ("light", "dark")  # a little of these goes a long way
ALWAYS_WORTH_ASKING = ("funny", "light", "dark")
# The moods of which people ask for less.
OFF_PUTTING = ("scary", "violent", "dark", "slow", "tense", "melancholic", "surreal")


def worth_asking(facets: Facets, film: int) -> list[Turn]:
    """The usual turns, then less of what may put someone off, then more of what it has."""
    own = facets.moods.of_film(film)
    usual = [name for name in ALWAYS_WORTH_ASKING if own and name in facets.moods.names]
    more = [name for name in dict.fromkeys([*usual, *own]) if own.get(name, 0) < ABOVE_ALL]
    return [
        *(Turn(more=name) for name in more if name in usual),
        *([Turn(more=SHORTER)] if facets.runtimes[film] >= LONG_MINUTES else []),
        *(Turn(less=name) for name in OFF_PUTTING if own.get(name, 0) >= CLEARLY),
        *(Turn(more=name) for name in more if name not in usual),
    ]


def check(facets: Facets, turn: Turn) -> Turn:
    """The turn in the catalogue's spelling. Refuses one that no film could take."""
    more, less = (_as_named(facets, name) for name in (turn.more, turn.less))
    if less == SHORTER:
        raise BadInputError("For shorter films, ask for more=shorter.")
    if more and more == less:
        raise BadInputError(f"A film can't be both more and less {more}; choose one.")
    return Turn(more, less)


def taking(facets: Facets, film: int, turn: Turn) -> Mask:
    """The films known to differ from this one as a checked turn asks.

    Where the film is already at the end of a mood's scale, they are those at that end too.
    """
    passing = np.ones(len(facets.runtimes), np.bool_)
    if turn.more == SHORTER:
        minutes = facets.runtimes[film]
        shortest = FEATURE_MINUTES if minutes > FEATURE_MINUTES else 0
        longest = np.minimum(SHORTER_SHARE * minutes, LONGEST_SHORTER_MINUTES)
        passing &= (facets.runtimes <= longest) & (facets.runtimes >= shortest)
    elif turn.more:
        degrees = facets.moods.degree(turn.more)
        least = A_TOUCH if turn.more in TONES else CLEARLY
        passing &= degrees >= np.clip(int(degrees[film]) + 1, least, ABOVE_ALL)
    if turn.less:
        degrees = facets.moods.degree(turn.less)
        passing &= (degrees <= np.clip(int(degrees[film]) - 1, 0, A_TOUCH)) & facets.moods.known()
    return passing


def for_the_same_audience(facets: Facets, film: int) -> Mask:
    """A documentary leads to documentaries, and a children's film to none for adults."""
    documentaries, for_children = (
        facets.genres.any_of({name} & {*facets.genres.names})
        for name in ("Documentary", "Children")
    )
    age = AGE_FROM_PG if facets.min_ages[film] >= PG else AGE_BELOW_PG
    same_form: Mask = documentaries == documentaries[film]
    has_limit = for_children[film] and not np.isnan(facets.min_ages[film])
    return same_form & facets.suiting(age if has_limit else None)


def _as_named(facets: Facets, name: str | None) -> str | None:
    if not name:
        return None
    return SHORTER if name.casefold() == SHORTER else as_named(facets.moods, [name], "mood").pop()
