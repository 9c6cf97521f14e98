"""The page on which a visitor may say who they are. The rating flow never asks."""

from flask import Blueprint, flash, render_template, request, url_for
from werkzeug import Response

from ratefive.domain.profiles import OLDEST, Profile
from ratefive.services.ratings import profiles
from ratefive.web import forms
from ratefive.web.context import site, visitor

blueprint = Blueprint("profile", __name__, url_prefix="/profile")


@blueprint.app_template_global()
def has_profile_page() -> bool:
    return bool(profiles.choices(site()) or profiles.stored(site(), visitor()))


@blueprint.get("")
def page() -> str:
    return render_template(
        "members/profile.html",
        profile=profiles.stored(site(), visitor()),
        choices=profiles.choices(site()),
        OLDEST=OLDEST,
    )


@blueprint.post("")
def save() -> Response:
    age, gender, occupation = (
        request.form.get(name, "").strip() or None for name in ("age", "gender", "occupation")
    )
    profile = Profile(forms.whole_number(age, "age") if age else None, gender, occupation)
    profiles.save(site(), visitor(), profile)
    flash("Your profile is saved." if profile else "Your profile is empty.", "success")
    return forms.go_to(url_for(".page"))
