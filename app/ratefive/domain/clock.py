"""The time by which weeks turn and questions come due. Tests set it by replacing `now`."""

from datetime import UTC, datetime


def now() -> datetime:
    """In the server's time zone."""
    return datetime.now(UTC).astimezone()
