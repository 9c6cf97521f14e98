"""A job's options, declared once for its command and its admin page."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ratefive.domain.errors import BadInputError


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    default: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def text_in(self, texts: Mapping[str, str | None]) -> str:
        """A missing or blank text gets the default."""
        return (texts.get(self.name) or "").strip() or self.default


@dataclass(frozen=True, kw_only=True)
class Number(Option):
    kind: type[int] | type[float]
    within: tuple[float, float]

    def parse(self, text: str) -> float:
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        least, most = self.within
        if not least <= value <= most:
            number = "a whole number" if self.kind is int else "a number"
            raise BadInputError(f"{self.label} must be {number} from {least} to {most}.")
        return value


def parse_numbers(options: Sequence[Number], texts: Mapping[str, str | None]) -> dict[str, float]:
    """By name. One that is blank, and has no default, is left out."""
    return {each.name: each.parse(text) for each in options if (text := each.text_in(texts))}


def as_arguments(options: Sequence[Option], texts: Mapping[str, str]) -> list[str]:
    """From a page's form to a job's command line. A wrong number is refused now."""
    parse_numbers([each for each in options if isinstance(each, Number)], texts)
    return [f"{each.flag}={text}" for each in options if (text := each.text_in(texts))]
