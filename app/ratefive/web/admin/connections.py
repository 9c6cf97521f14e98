"""The admin's Connections page: the household's servers, and who has linked what."""

from http import HTTPStatus

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.connections import MEDIA_SERVICES, MediaServer, Service
from ratefive.domain.errors import BadInputError, TooManyAttemptsError
from ratefive.services.connections import linking, servers
from ratefive.services.connections.addresses import LONGEST_ADDRESS
from ratefive.web import forms, panel_notes
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("connections", __name__, url_prefix="/connections")
blueprint.url_value_preprocessor(forms.leave_slot)


@blueprint.get("")
def page(other_server: MediaServer | None = None) -> str:
    links = linking.of_everyone(site())
    return render_template(
        "admin/connections.html",
        servers=servers.named(site()),
        choices=servers.choices(site()),
        links=links,
        shareable=[each for each in links if servers.can_be_shared(each.link)],
        note=panel_notes.take(),
        other_server=other_server,
        MEDIA_SERVICES=MEDIA_SERVICES,
        USUAL_PORTS=servers.USUAL_PORTS,
        LONGEST_ADDRESS=LONGEST_ADDRESS,
    )


@blueprint.post("/servers/<name>")
def test_or_save(name: str) -> ResponseReturnValue:
    service, form = _service(name), request.form
    try:
        found = servers.find(site(), service, form["address"], form.get("browser_address", ""))
    except (BadInputError, TooManyAttemptsError) as error:
        panel_notes.leave(service, error)
        return page(), status_for(error)
    called = "" if found.name == service.title() else f" called “{found.name}”"
    answered = f"A {service.title()} server{called} answered at {found.address}."
    if (ended := servers.links_ended_by(site(), found)) and form.get("switch") != found.server_id:
        links = "1 link" if ended == 1 else f"{ended} links"
        warning = f"It isn’t the server that members linked to, so switching ends {links}."
        panel_notes.leave(service, BadInputError(f"{answered} {warning}"))
        return page(found), HTTPStatus.CONFLICT
    if "test" in form and found != servers.named(site()).get(service):
        panel_notes.leave(service, f"{answered} It isn’t saved yet.")
        return page()
    if "test" in form:
        return _done(service, answered)
    servers.save(site(), found)
    return _done(service, f"Saved. {answered} Members link to it from their Account page.")


@blueprint.post("/servers/<name>/remove")
def remove(name: str) -> ResponseReturnValue:
    service = _service(name)
    servers.remove(site(), service)
    return _done(service, f"{service.title()} is removed. Members keep what came from it.")


@blueprint.post("/guests")
def share_with_guests() -> ResponseReturnValue:
    given = request.form.get("link")
    try:
        servers.share_with_guests(site(), forms.whole_number(given, "link") if given else None)
    except BadInputError as error:
        return _done("guests", error)
    return _done("guests", f"Guests now see {'that' if given else 'nothing of the'} library.")


@blueprint.post("/seerr")
def set_seerr() -> ResponseReturnValue:
    try:
        servers.set_seerr(site(), request.form["address"])
    except BadInputError as error:
        panel_notes.leave("seerr", error)
        return page(), status_for(error)
    return _done(
        "seerr", f"Request links are {'on' if request.form['address'].strip() else 'off'}."
    )


@blueprint.post("/letterboxd")
def allow_letterboxd() -> ResponseReturnValue:
    allowed = request.form.get("feeds") == "on"
    servers.allow_letterboxd(site(), allowed)
    news = "Members can link Letterboxd from their Account page."
    return _done(Service.LETTERBOXD, news if allowed else "Letterboxd is no longer asked.")


def _service(name: str) -> Service:
    return forms.choice(name, "service", MEDIA_SERVICES)


def _done(panel: str, message: str | Exception) -> ResponseReturnValue:
    panel_notes.leave(panel, message)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
