"""A message about one panel of a long page, shown in that panel rather than at the top."""

from typing import TypedDict

from flask import session


class Note(TypedDict):
    panel: str
    message: str
    is_error: bool


def leave(panel: str, message: str | Exception) -> None:
    is_error = isinstance(message, Exception)
    session["panel_note"] = Note(panel=panel, message=str(message), is_error=is_error)


def take() -> Note | None:
    note: Note | None = session.pop("panel_note", None)
    return note
