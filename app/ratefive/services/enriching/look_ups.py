"""Films that visitors search for in vain: noting them for an update, and adding one at once."""

import logging
from contextlib import closing, suppress
from datetime import timedelta

from ratefive.domain.errors import (
    BadInputError,
    NotAllowedError,
    RateFiveError,
    StorageError,
    TooManyAttemptsError,
)
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import check_search_text, films_in_order, item_noun
from ratefive.services.enriching import adding, preferences, publishing
from ratefive.services.enriching.wikimedia import UnansweredError, Wikimedia
from ratefive.services.site import Site
from ratefive.store import attempts, failed_searches

WINDOW = timedelta(minutes=10)
NOTES_BY_CLIENT = 20  # in a window, so that nobody fills the list alone
LOOK_UPS_BY_CLIENT = 10  # in a window
# Each takes up to three requests, and a thread while it waits. Wikimedia may allow ten a minute.
LOOK_UPS_A_MINUTE = 3

logger = logging.getLogger(__name__)


def note_failed_search(site: Site, text: str, client: str) -> None:
    """For the next update, which sends it to Wikidata. Only while look-ups are allowed."""
    check_search_text(text)
    if not (text := _tidied(text)) or item_noun(site) != "film":
        return
    if not preferences.allows_look_ups(site):
        return
    with suppress(StorageError), site.database.writing() as connection:  # a search must not fail
        if attempts.take(connection, f"failed search from {client}", NOTES_BY_CLIENT, WINDOW):
            failed_searches.count(connection, text)


def forget_old_searches(site: Site) -> None:
    with site.database.writing() as connection:
        failed_searches.forget_old(connection)


def look_up(site: Site, text: str, client: str) -> list[Film]:
    """The films that Wikidata has under this title. They are in the catalogue from now on."""
    check_search_text(text)
    if not preferences.allows_look_ups(site) or item_noun(site) != "film":
        raise NotAllowedError("This site doesn't look films up; its owner can allow that.")
    if not (text := _tidied(text)):
        raise BadInputError("Type the title of the film to look up.")
    settings = preferences.with_contact(site)
    _count_look_up(site, client)  # this write also ends the request's read, before the long wait
    try:
        with closing(Wikimedia(settings, lambda _stage, _share: None, patient=False)) as wikimedia:
            found = adding.add_by_title(site, wikimedia, text)
    except UnansweredError as error:  # its message names addresses, which are not for visitors
        logger.warning("A look-up failed: %s", error)
        raise RateFiveError("Wikidata isn't answering just now; try again later.") from error
    if found.added:
        with site.database.writing() as connection:
            publishing.ask(connection)
    return films_in_order(site, found.film_ids)


def _count_look_up(site: Site, client: str) -> None:
    """The site's own limit is kept for Wikimedia's sake, so no setting lifts it."""
    with site.database.writing() as connection:
        counter = f"look-up from {client}"
        if site.settings.rate_limits and not attempts.take(
            connection, counter, LOOK_UPS_BY_CLIENT, WINDOW
        ):
            raise TooManyAttemptsError("Too many look-ups; try again in ten minutes.")
        if not attempts.take(connection, "look-up", LOOK_UPS_A_MINUTE, timedelta(minutes=1)):
            raise TooManyAttemptsError("This site is busy with look-ups; try again in a minute.")


def _tidied(text: str) -> str:
    return " ".join(text.split())
