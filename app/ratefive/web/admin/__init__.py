"""The admin's pages. Every one but the sign-in is behind the password."""

from flask import Blueprint

from ratefive.web.admin import access, jobs, model

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
blueprint.before_request(access.require_admin)
for area in (access, jobs, model):
    blueprint.register_blueprint(area.blueprint)
