"""A film in the visitor's library: the link that plays it, and its poster."""

from flask import Blueprint

from ratefive.domain.films import Film
from ratefive.services.connections import watching
from ratefive.web.context import site

blueprint = Blueprint("library", __name__)


@blueprint.app_template_global()
def ways_to_watch(film: Film) -> dict[str, str]:
    """Addresses by label."""
    address = watching.request_address(site(), film)
    return {"Request": address} if address else {}
