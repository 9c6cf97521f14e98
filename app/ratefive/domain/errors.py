"""Failures that are told to people. Each message names the cause and the way out."""

from typing import Self


class RateFiveError(Exception):
    """A failure that a person can understand and mend."""


class BadInputError(RateFiveError):
    """A file, form or argument can't be used as it is."""


class NotFoundError(RateFiveError):
    """The thing asked for doesn't exist, or isn't this person's."""


class NotAllowedError(RateFiveError):
    """This person may not do that."""


class BusyError(RateFiveError):
    """Another job is running."""


class NotReadyError(RateFiveError):
    """There is no data set or no usable snapshot yet."""


class StorageError(RateFiveError):
    """The database can't be reached, read or written."""

    @classmethod
    def caused_by(cls, error: BaseException) -> Self:
        cause = str(error).partition("\n")[0]  # further lines can quote people's data
        return cls(
            f"The database can't be used ({cause}); "
            "check its disk or its server, and RATEFIVE_DATABASE_URL."
        )


class NewerVersionError(RateFiveError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer version of Rate Five; upgrade to open it.")


class TooManyAttemptsError(RateFiveError):
    """This client has tried or stored too much, and must wait."""


def explain(error: Exception) -> str | None:
    """The sentence for a failure that a person can mend. None for a fault of ours."""
    if isinstance(error, RateFiveError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory; free some, or use a smaller data set."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    return None
