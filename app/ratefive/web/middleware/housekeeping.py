"""What a server does beside answering. Requests, /healthz's among them, set most of it going."""

import threading
from contextlib import suppress

from flask import Flask, request

from ratefive.domain.errors import StorageError
from ratefive.services.accounts import sent_forms
from ratefive.services.accounts.visits import delete_absent_guests
from ratefive.services.backups.backups import back_up_daily
from ratefive.services.enriching.updates import resume_if_cut_off
from ratefive.services.exploring.upkeep import explore_if_due
from ratefive.services.site import Site

SECONDS_BETWEEN_LOOKS = 2
SECONDS_BETWEEN_SWEEPS = 600


def keep_house(app: Flask) -> None:
    site: Site = app.extensions["site"]
    back_up_daily(site.settings)

    def sweep() -> None:
        sent_forms.sweep(site)
        with suppress(StorageError):
            delete_absent_guests(site)

    def look() -> None:
        sweeper = threading.Thread(target=sweep, daemon=True)
        site.memo.at_most_every(SECONDS_BETWEEN_SWEEPS, "sweeping", sweeper.start)
        with suppress(StorageError):  # the request itself will say so, if it needs the database
            resume_if_cut_off(site)
            explore_if_due(site)

    @app.before_request
    def look_now_and_then() -> None:
        if request.endpoint != "static":
            site.memo.at_most_every(SECONDS_BETWEEN_LOOKS, "housekeeping", look)
