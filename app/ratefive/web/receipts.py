"""The line that says what a visitor has just done, with the form that undoes it."""

from typing import NotRequired, TypedDict

from flask import session


class Receipt(TypedDict):
    message: str
    undo_action: str | None
    undo_fields: dict[str, str]
    stars_action: NotRequired[str]  # where to send stars for the film that it is about


def leave(message: str, undo_action: str | None = None, **undo_fields: str) -> None:
    session["receipt"] = Receipt(message=message, undo_action=undo_action, undo_fields=undo_fields)


def ask_for_stars(action: str) -> None:
    """Adds them to the receipt that has just been left."""
    session["receipt"] |= {"stars_action": action}


def take() -> Receipt | None:
    receipt: Receipt | None = session.pop("receipt", None)
    return receipt
