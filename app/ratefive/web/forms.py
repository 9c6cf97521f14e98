"""Reading what a page sent, and answering it. Whatever is wrong is refused by name."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from flask import jsonify, redirect, request, url_for
from werkzeug import Response

from ratefive.domain.errors import BadInputError
from ratefive.web import worker
from ratefive.web.context import wants_json
from ratefive.web.templating.nouns import noun

Choice = TypeVar("Choice", bound=StrEnum)

# Browsers read "//host" and "/\host" as another site, and drop tabs and line breaks first.
ADDRESS_ON_THIS_SITE = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")


def whole_number(text: str, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise BadInputError(f"The {name} must be a whole number of at most 18 digits.")
    return int(text)


def page_number() -> int:
    return whole_number(request.args.get("page", "1"), "page number")


def film_id(text: str) -> int:
    return whole_number(text, f"{noun()} id")


def film_ids(text: str) -> list[int]:
    """Reads what `joined` writes."""
    named = [film_id(each) for each in text.split("-")] if text else []
    return list(dict.fromkeys(named))


def joined(ids: Iterable[int]) -> str | None:
    """For an address, from which `url_for` leaves out a None."""
    return "-".join(map(str, ids)) or None


def choice(text: str, name: str, choices: tuple[Choice, ...]) -> Choice:
    for each in choices:
        if each == text:
            return each
    raise BadInputError(f"The {name} must be one of: {', '.join(choices)}.")


def stars() -> float:
    given = request.form.get("stars", type=float)
    if given is None:
        raise BadInputError("Choose your stars first: from 0.5 to 5, in steps of a half.")
    return given


def next_address() -> str:
    """The page that a form was on, to which its answer leads back."""
    address = request.form.get("next") or url_for("rate.page")
    if not (ADDRESS_ON_THIS_SITE.fullmatch(address) and _is_under_sub_path(address)):
        raise BadInputError("The address to go back to (next) must be a path on this site.")
    return address


def _is_under_sub_path(address: str) -> bool:
    path = urlsplit(address).path
    return path.startswith(f"{request.script_root}/") and "/.." not in unquote(path)


def go_to(address: str) -> Response:
    """The script is told the address instead, so that it can update the page in place."""
    return jsonify(location=address) if wants_json() else redirect(address, 303)


def leave_slot(_endpoint: str | None, _values: object) -> None:
    """For forms that wait for another host. As a `url_value_preprocessor` it runs before the lock
    on repeated forms, at which a second tap waits as long as the first.
    """
    if request.method == "POST":
        worker.leave_slot(request.environ)
