"""Keeping films in their places on a page while one of them is replaced.

The page's address lists the films that it shows, and its forms lead back to that address. So the
same happens with and without the script, and undo needs only the address from before.
"""

from collections.abc import Iterable
from typing import Any

from flask import request, url_for

from ratefive.domain.errors import BadInputError
from ratefive.web import forms
from ratefive.web.templating.nouns import noun, nouns


def showing(most: int, argument: str = "showing") -> list[int]:
    film_ids = forms.film_ids(request.args.get(argument, ""))
    if len(film_ids) > most:
        raise BadInputError(f"This page shows at most {most} {nouns() if most > 1 else noun()}.")
    return film_ids


def address(endpoint: str, film_ids: Iterable[int], **query: Any) -> str:
    return url_for(endpoint, **query, showing=forms.joined(film_ids))
