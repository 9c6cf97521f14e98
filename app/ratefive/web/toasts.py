"""The line that says what a visitor has just done, with the form that undoes it."""

from typing import NotRequired, TypedDict

from flask import session


class Toast(TypedDict):
    message: str
    undo_action: str | None
    undo_fields: dict[str, str]
    stars_action: NotRequired[str]  # where to send stars for the film that it is about


def leave(message: str, undo_action: str | None = None, **undo_fields: str) -> None:
    session["toast"] = Toast(message=message, undo_action=undo_action, undo_fields=undo_fields)


def ask_for_stars(action: str) -> None:
    """Adds them to the toast that has just been left."""
    session["toast"] |= {"stars_action": action}


def is_waiting() -> bool:
    return "toast" in session


def take() -> Toast | None:
    toast: Toast | None = session.pop("toast", None)
    return toast
