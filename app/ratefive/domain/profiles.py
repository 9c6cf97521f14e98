"""Who someone is, as far as they or their data set say."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ratefive.domain.errors import BadInputError

OLDEST = 120
# ML-1M's bands, by their first age. It gives no finer ages.
AGE_BANDS = {
    0: "under 18",
    18: "18–24",
    25: "25–34",
    35: "35–44",
    45: "45–49",
    50: "50–55",
    56: "56 or over",
}


class Attribute(StrEnum):
    AGE = "age"
    GENDER = "gender"
    OCCUPATION = "occupation"

    def group(self, value: str) -> str:
        """The name by which models know the people who have this value."""
        return f"{self}: {value}"

    def values_in(self, groups: Sequence[str]) -> list[str]:
        """The values that some of these groups stand for, in the order of a menu."""
        start = self.group("")
        values = [group.removeprefix(start) for group in groups if group.startswith(start)]
        order = list(AGE_BANDS.values()).index if self is Attribute.AGE else str
        return sorted(values, key=order)


@dataclass(frozen=True)
class Profile:
    age: int | None = None
    gender: str | None = None
    occupation: str | None = None

    def __post_init__(self) -> None:
        if self.age is not None and not 0 <= self.age <= OLDEST:
            raise BadInputError(f"An age must be from 0 to {OLDEST}.")

    def __bool__(self) -> bool:
        return bool(self.groups)

    @property
    def groups(self) -> tuple[str, ...]:
        band = None if self.age is None else AGE_BANDS[max(a for a in AGE_BANDS if a <= self.age)]
        values = zip(Attribute, (band, self.gender, self.occupation), strict=True)
        return tuple(attribute.group(value) for attribute, value in values if value)


NOBODY = Profile()
