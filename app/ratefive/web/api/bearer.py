"""Whose API token a request carries. Only the API looks at one, so it opens no page."""

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from ratefive.services.accounts import api_tokens
from ratefive.web.context import current, site
from ratefive.web.middleware import auth

SCHEME = "token"  # its name in the OpenAPI document
NEEDING_A_TOKEN = "api.me"


def recognise() -> None:
    """After the limit on requests, and before anything asks who the member is."""
    if auth.FOR_SCRIPTS.isdisjoint(request.blueprints):
        return
    given = request.authorization
    token = given.token if given and given.type == "bearer" else None
    is_needed = NEEDING_A_TOKEN in request.blueprints
    # Any other header may be a proxy's. But a revoked token must not pass for a guest, or it
    # would shed its member's age limit.
    if token and (is_needed or token.startswith(api_tokens.PREFIX)):
        current().token_holder = api_tokens.holder(site(), token)
        if not current().token_holder:
            raise _refusal("This API token is wrong, or has been revoked.", error="invalid_token")
    elif is_needed:
        raise _refusal("Send `Authorization: Bearer TOKEN`, with a token from your Account page.")


def _refusal(message: str, **details: str) -> Unauthorized:
    challenge = WWWAuthenticate("bearer", {"realm": "Rate Five", **details})
    return Unauthorized(message, www_authenticate=challenge)
