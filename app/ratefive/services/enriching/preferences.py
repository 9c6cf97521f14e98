"""What the owner has chosen about asking outside hosts. Everything starts off."""

from dataclasses import replace

from ratefive.domain.errors import BadInputError
from ratefive.services.site import Site, stored_values
from ratefive.settings import Settings, parse_contact
from ratefive.store import site_values
from ratefive.store.site_values import Name


def contact(site: Site) -> str | None:
    """For Wikimedia. RATEFIVE_CONTACT wins over a stored one."""
    return site.settings.contact or stored_values(site).get(Name.CONTACT)


def with_contact(site: Site) -> Settings:
    """The settings with which to ask Wikimedia."""
    return replace(site.settings, contact=contact(site))


def checked_contact(text: str) -> str | None:
    """None for a blank text."""
    try:
        return parse_contact(text.strip()) if text.strip() else None
    except ValueError as error:
        raise BadInputError(f"That contact can't be used: {error}.") from error


def set_contact(site: Site, text: str) -> None:
    """A blank text removes the stored one."""
    _put(site, Name.CONTACT, checked_contact(text))


def allows_look_ups(site: Site) -> bool:
    """Whether the words of a failed search may be sent to Wikidata."""
    return bool(stored_values(site).get(Name.LOOK_UPS))


def allow_look_ups(site: Site, allowed: bool) -> None:
    _put(site, Name.LOOK_UPS, allowed)


def shows_posters(site: Site) -> bool:
    """Real posters tell another host who is visiting."""
    return bool(stored_values(site).get(Name.POSTERS))


def show_posters(site: Site, shown: bool) -> None:
    _put(site, Name.POSTERS, shown)


def is_weekly(site: Site) -> bool:
    return bool(stored_values(site).get(Name.WEEKLY_UPDATE))


def set_weekly(site: Site, on: bool) -> None:
    _put(site, Name.WEEKLY_UPDATE, on)


def ask_for_update(site: Site) -> None:
    """The schedule starts it once the first training is done and no other job runs."""
    _put(site, Name.UPDATE_ASKED_FOR, True)


def is_update_asked_for(site: Site) -> bool:
    return bool(stored_values(site).get(Name.UPDATE_ASKED_FOR))


def _put(site: Site, name: Name, value: object) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, name, value)
