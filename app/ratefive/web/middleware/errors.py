"""Turns every failure into a page, or into JSON, that names the cause."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import Request, Response, jsonify, make_response, render_template
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, HTTPException

from ratefive.domain import errors
from ratefive.services.jobs import runner
from ratefive.web.context import site, wants_json

STATUS_BY_ERROR = {
    errors.BadInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.NotAllowedError: HTTPStatus.FORBIDDEN,
    errors.BusyError: HTTPStatus.CONFLICT,
    errors.TooManyAttemptsError: HTTPStatus.TOO_MANY_REQUESTS,
}
HEADINGS = {
    HTTPStatus.NOT_FOUND: "Not on the programme",
    HTTPStatus.TOO_MANY_REQUESTS: "A short interval",
    HTTPStatus.INTERNAL_SERVER_ERROR: "The reel has jammed",
}
MESSAGES = {
    HTTPStatus.NOT_FOUND: "There is nothing at this address.",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "That is more than this address takes at once.",
    HTTPStatus.TOO_MANY_REQUESTS: "Too many requests came from your address; wait a minute.",
    HTTPStatus.INTERNAL_SERVER_ERROR: "Something went wrong on our side; the server’s log has it.",
}
MOST_CAUSES = 3

log = logging.getLogger(__name__)


class _Request(Request):
    def on_json_loading_failed(self, e: ValueError | None) -> Any:
        if e is not None:  # Flask names the cause only in debug mode
            raise BadRequest(f"The body is not valid JSON: {e}.")
        return super().on_json_loading_failed(e)


def install(app: APIFlask) -> None:
    app.request_class = _Request
    app.register_error_handler(errors.RateFiveError, _our_error)
    app.register_error_handler(errors.NotReadyError, _getting_ready)
    app.register_error_handler(errors.StorageError, _outage)
    app.register_error_handler(CSRFError, _stale_form)
    app.register_error_handler(HTTPError, _invalid_request)
    app.register_error_handler(HTTPException, _http_error)


def status_for(error: errors.RateFiveError) -> HTTPStatus:
    return STATUS_BY_ERROR.get(type(error), HTTPStatus.SERVICE_UNAVAILABLE)


def _answer(status: int, message: str) -> Response:
    if wants_json():
        return make_response(jsonify(message=message), status)
    heading = HEADINGS.get(HTTPStatus(status), "That didn’t work")
    page = render_template("error.html", status=int(status), heading=heading, message=message)
    return make_response(page, status)


def _our_error(error: errors.RateFiveError) -> Response:
    status = status_for(error)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        log.error("%s", error)
    return _answer(status, str(error))


def _outage(error: errors.StorageError) -> Response:
    log.error("%s", error)  # it names hosts and paths, which are not for visitors
    message = (
        "The site can’t use its database just now, so what you did may not have been saved. "
        "Try again in a moment; the server’s log has the cause."
    )
    body = (
        jsonify(message=message)
        if wants_json()
        else render_template("outage.html", message=message)
    )
    return make_response(body, HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "5"})


def _getting_ready(_error: errors.NotReadyError) -> Response:
    if wants_json():
        response = jsonify(message="The site is getting ready; try again in a moment.")
    else:
        response = make_response(
            render_template("getting_ready.html", progress=runner.status(site()))
        )
    return make_response(response, HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "2"})


def _stale_form(error: CSRFError) -> Response:
    if "referrer" in error.description:  # Flask-WTF checks it over HTTPS
        return _answer(
            HTTPStatus.BAD_REQUEST,
            "This form didn’t say that it came from this site. Let your browser send the referrer, "
            "or ask the admin whether their proxy passes the Host header on.",
        )
    return _answer(
        HTTPStatus.BAD_REQUEST,
        "This page was opened before someone signed in, signed out or took over, or without this "
        "site’s cookie. Reload the page and try again.",
    )


def _invalid_request(error: HTTPError) -> Response:
    causes = list(_causes(error.detail))[:MOST_CAUSES]
    return _answer(error.status_code, " ".join(causes) or error.message or "")


def _causes(detail: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """One sentence for each fault in a validator's nested report, whose top level is a place."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _causes(inner, path if key == "_schema" else (*path, str(key)))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _causes(inner, path)
    else:
        yield f"{'.'.join(path[1:]) or 'The body'}: {str(detail).rstrip('.')}."


def _http_error(error: HTTPException) -> Response:
    status = HTTPStatus(error.code or HTTPStatus.INTERNAL_SERVER_ERROR)
    response = _answer(status, MESSAGES.get(status) or error.description or status.phrase)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response
