"""An age limit: the age that every film offered to someone must suit. None is no limit."""

from ratefive.domain.errors import BadInputError

AGE_LIMITS = range(18)  # every film suits an adult


def check_age_limit(age: int | None) -> None:
    if age is not None and age not in AGE_LIMITS:
        raise BadInputError(f"The age must be from {AGE_LIMITS[0]} to {AGE_LIMITS[-1]}.")


def strictest(*ages: int | None) -> int | None:
    return min((age for age in ages if age is not None), default=None)
