"""The admin's pages. Every one but the set-up and the sign-in is behind the password."""

from apiflask import APIBlueprint

from ratefive.web.admin import (
    access,
    backups,
    catalogue,
    compare,
    connections,
    data,
    descriptions,
    jobs,
    model,
    setup,
    visitors,
)

# APIFlask can build its document only if a blueprint with a `before_request` is of its own kind.
blueprint = APIBlueprint("admin", __name__, url_prefix="/admin", enable_openapi=False)
blueprint.before_request(access.require_admin)
for area in (
    access,
    backups,
    catalogue,
    compare,
    connections,
    data,
    descriptions,
    jobs,
    model,
    setup,
    visitors,
):
    blueprint.register_blueprint(area.blueprint)
