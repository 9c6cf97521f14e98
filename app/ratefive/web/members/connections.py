"""A member's Connections page: linking Jellyfin, Plex and Letterboxd."""

from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from flask import Blueprint, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.connections import MEDIA_SERVICES, Service, ServiceError
from ratefive.domain.errors import (
    BadInputError,
    NotFoundError,
    TooManyAttemptsError,
)
from ratefive.services.connections import linking, servers, status
from ratefive.services.connections.linking import Approval
from ratefive.web import forms, panel_notes
from ratefive.web.context import member, require_member, site, wants_json

blueprint = Blueprint("connections", __name__, url_prefix="/account/connections")
blueprint.url_value_preprocessor(forms.leave_slot)

MEMBERS_ONLY = "Make an account or sign in first: a link belongs to a member."
NOT_YET = "{service} hasn’t seen the code yet. Enter it there, and then come back."
NEWS = {
    Approval.GIVEN: "{service} is linked.",
    Approval.GIVEN_BY_ANOTHER_ACCOUNT: (
        "Another {service} account approved the code, and is now the linked one. "
        "What came from the earlier account stays, as an import that you can undo."
    ),
}


@blueprint.app_template_filter()
def ago(moment: datetime) -> str:
    """It needs no time zone, which the server doesn't know."""
    minutes = (datetime.now(UTC) - moment) // timedelta(minutes=1)
    for unit, size in (("day", 24 * 60), ("hour", 60), ("minute", 1)):
        if (count := minutes // size) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "just now"


@blueprint.app_template_global()
def links_needing_attention() -> list[Service]:
    signed_in = member()
    return status.needing_attention(site(), signed_in.key) if signed_in else []


@blueprint.app_template_global()
def offers_a_service() -> bool:
    return servers.choices(site()).allows_letterboxd or bool(servers.named(site()))


@blueprint.get("")
def page() -> str:
    signed_in = member()
    return render_template(
        "members/connections.html",
        servers=servers.named(site()),
        choices=servers.choices(site()),
        links=linking.of_member(site(), signed_in) if signed_in else {},
        note=panel_notes.take(),
    )


@blueprint.post("/<name>/begin")
def begin(name: str) -> ResponseReturnValue:
    service = forms.choice(name, "service", MEDIA_SERVICES)
    try:
        linking.begin(site(), require_member(MEMBERS_ONLY), service)
    except (ServiceError, TooManyAttemptsError) as error:
        return _back(service, error)
    return _back(service)


@blueprint.post("/<name>/check")
def check(name: str) -> ResponseReturnValue:
    """The script is told why the code is still open, or else where to go."""
    service, code = forms.choice(name, "service", MEDIA_SERVICES), request.form["code"]
    signed_in = require_member(MEMBERS_ONLY)
    try:
        approval = linking.check(site(), signed_in, service, code)
    except (ServiceError, TooManyAttemptsError) as error:
        if wants_json() and linking.is_open(site(), signed_in, service, code):
            return jsonify(trouble=str(error))
        return _back(service, error)
    if approval is not Approval.AWAITED:
        return _back(service, NEWS.get(approval, "").format(service=service.title()))
    if wants_json():
        return jsonify(trouble=None)
    return _back(service, BadInputError(NOT_YET.format(service=service.title())))


@blueprint.post("/<name>/cancel")
def cancel(name: str) -> ResponseReturnValue:
    service = forms.choice(name, "service", MEDIA_SERVICES)
    linking.cancel(site(), require_member(MEMBERS_ONLY), service, request.form["code"])
    return _back(service)


@blueprint.post("/letterboxd")
def link_letterboxd() -> ResponseReturnValue:
    try:
        linking.link_letterboxd(site(), require_member(MEMBERS_ONLY), request.form["name"])
    except (BadInputError, ServiceError, TooManyAttemptsError) as error:
        panel_notes.leave(Service.LETTERBOXD, error)
        return page(), HTTPStatus.UNPROCESSABLE_ENTITY  # with the name as it was typed
    return _back(Service.LETTERBOXD, "Letterboxd is linked.")


@blueprint.post("/<name>/sync")
def sync(name: str) -> ResponseReturnValue:
    service = forms.choice(name, "service", tuple(Service))
    try:
        linking.sync_now(site(), require_member(MEMBERS_ONLY), service)
    except (NotFoundError, TooManyAttemptsError) as error:
        return _back(service, error)
    return _back(service)


@blueprint.post("/<name>/unlink")
def unlink(name: str) -> ResponseReturnValue:
    service = forms.choice(name, "service", tuple(Service))
    with_entries = request.form.get("entries") == "remove"
    try:
        linking.unlink(site(), require_member(MEMBERS_ONLY), service, with_entries=with_entries)
    except NotFoundError as error:
        return _back(service, error)
    fate = "is gone" if with_entries else "stays, as an import that you can undo"
    return _back(service, f"{service.title()} is unlinked. What came from it {fate}.")


def _back(service: Service, message: str | Exception = "") -> ResponseReturnValue:
    panel_notes.leave(service, message)
    return forms.go_to(url_for(".page"))
