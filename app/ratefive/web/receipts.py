"""The line that says what a visitor has just done, with the form that undoes it."""

from typing import TypedDict

from flask import session


class Receipt(TypedDict):
    message: str
    undo_action: str | None
    undo_fields: dict[str, str]


def leave(message: str, undo_action: str | None = None, **undo_fields: str) -> None:
    session["receipt"] = Receipt(message=message, undo_action=undo_action, undo_fields=undo_fields)


def take() -> Receipt | None:
    receipt: Receipt | None = session.pop("receipt", None)
    return receipt
