"""What a real server does beside answering."""

from flask import Flask

from ratefive.services.exploring.upkeep import explore_if_due
from ratefive.services.operations.backups import back_up_daily
from ratefive.services.site import Site

SECONDS_BETWEEN_LOOKS = 2


def keep_house(app: Flask) -> None:
    site: Site = app.extensions["site"]
    back_up_daily(site.settings)

    @app.before_request
    def explore() -> None:
        site.memo.at_most_every(SECONDS_BETWEEN_LOOKS, "exploring", lambda: explore_if_due(site))
