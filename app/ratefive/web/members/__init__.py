"""The Account page, and all that changes who is using a browser."""

from flask import Blueprint

from ratefive.services.accounts.admission import admission
from ratefive.services.accounts.names import LONGEST_NAME
from ratefive.services.accounts.passwords import SHORTEST_PASSWORD
from ratefive.web.context import member, site
from ratefive.web.members import account, connections, proxy, sharing, signing, tokens

blueprint = Blueprint("members", __name__)
blueprint.add_app_template_global(member)
for area in (account, connections, proxy, sharing, signing, tokens):
    blueprint.register_blueprint(area.blueprint)


@blueprint.context_processor
def rules() -> dict[str, object]:
    return {
        "admission": admission(site()),
        "LONGEST_NAME": LONGEST_NAME,
        "SHORTEST_PASSWORD": SHORTEST_PASSWORD,
    }
