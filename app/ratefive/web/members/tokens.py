"""The page on which a member makes and revokes API tokens."""

from flask import Blueprint, flash, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import api_tokens
from ratefive.services.accounts.accounts import Member
from ratefive.web import forms
from ratefive.web.context import member, require_member, site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("tokens", __name__, url_prefix="/account/tokens")

MEMBERS_ONLY = "Only members have API tokens; sign in first."


@blueprint.get("")
def page() -> ResponseReturnValue:
    if not (current := member()):
        return forms.go_to(url_for("members.signing.sign_in_page", next=url_for(".page")))
    seed = session.pop("token_seed", None)
    return _listing(current, new_token=seed and api_tokens.from_seed(site(), current, seed))


@blueprint.post("")
def make() -> ResponseReturnValue:
    current = require_member(MEMBERS_ONLY)
    try:
        session["token_seed"] = api_tokens.make(site(), current, request.form.get("name", ""))
    except BadInputError as error:
        return _listing(current, problem=error), status_for(error)
    return forms.go_to(url_for(".page"))


@blueprint.post("/<int:token_id>/revoke")
def revoke(token_id: int) -> Response:
    api_tokens.revoke(site(), require_member(MEMBERS_ONLY), token_id)
    flash("The token is revoked, and no longer works.", "success")
    return forms.go_to(url_for(".page"))


def _listing(current: Member, **news: object) -> str:
    return render_template("members/tokens.html", tokens=api_tokens.listed(site(), current), **news)
