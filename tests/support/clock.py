"""A clock that tests move by hand."""

from datetime import UTC, datetime, timedelta

from ratefive.domain import clock

# Long ago, because the real clock stamps entries, and an answer must come after a viewing's start.
WEDNESDAY_NOON = datetime(2021, 3, 10, 12, tzinfo=UTC)


class Clock:
    def __init__(self, monkeypatch):
        self.time = WEDNESDAY_NOON
        monkeypatch.setattr(clock, "now", lambda: self.time)

    def advance(self, **span):
        self.time += timedelta(**span)

    def to_sunday_night(self):
        """One minute before the week ends."""
        self.advance(days=6 - self.time.weekday())
        self.time = self.time.replace(hour=23, minute=59)
