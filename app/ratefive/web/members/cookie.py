"""Who the cookie says is using this browser, and who has stepped aside.

It holds a guest's key or a member's session token, never both. Behind a proxy that signs people
in, it also holds the last name that the proxy gave, but only to notice when that changes.
"""

from datetime import UTC, datetime

from flask import request, session

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import accounts, names, visits
from ratefive.web.context import current, member, site, visitor

MOST_ASIDE = 8  # guests, and as many members' names: a cookie holds 4 kB
# Without its token, no form that was opened as one person can be sent as the next.
PERSONAL = ("csrf_token", "toast", "_flashes", "asked_about", "in_library")


def recognise() -> None:
    """Look the member up. One whose session has ended becomes a fresh guest."""
    if "member" in session:
        current().member = accounts.member_in_session(site(), session["member"])
        if current().member is None:
            _forget_person()


def proxy_name() -> str | None:
    return session.get("proxy_name")


def note_proxy_name(name: str | None) -> None:
    """Another name, or none, may be another person. A guest is unaffected, having no name."""
    if name == proxy_name():
        return
    if "member" in session:
        step_aside()
        leave()
    hand_over()
    _forget(*PERSONAL, "proxy_name", "proxy_paused")
    if name:
        session["proxy_name"] = name


def pause_proxy() -> None:
    """The proxy goes on naming someone who has signed out here, or handed the device on."""
    if proxy_name():
        session["proxy_paused"] = True


def awaits_proxy_member() -> bool:
    return bool(proxy_name()) and not member() and "proxy_paused" not in session


def is_signed_in_by_proxy() -> bool:
    return bool(proxy_name() and member()) and "proxy_paused" not in session


def note_visit() -> None:
    """Once a day, for the cookie and for every guest whose key it keeps."""
    today = datetime.now(UTC).date().isoformat()
    if session.get("visited_on") != today:
        session["visited_on"] = today
        session.permanent = True  # for a year from today
        keys = [key for key, _ in session.get("guests_aside", [])]
        visits.note(site(), [*keys, session["visitor"]] if "visitor" in session else keys)


def keep_session(token: str) -> None:
    """The same person goes on under a new token, so their open tabs still work."""
    session.pop("visitor", None)
    session["member"] = token


def become_member(token: str) -> None:
    leave()
    session["member"] = token


def become_proxy_member() -> None:
    leave()
    _forget("proxy_paused")


def become_guest(key: str, label: str) -> None:
    leave()
    session.update(visitor=key, label=label)
    session["guests_aside"] = [each for each in guests_aside() if each[0] != key]


def leave() -> None:
    if "member" in session:
        accounts.sign_out(site(), session["member"])
    _forget_person()
    pause_proxy()


def hand_over() -> None:
    """Whoever takes the device next must not find the admin's pages open."""
    session.pop("admin", None)


def guests_aside() -> list[tuple[str, str]]:
    """As (key, label), without those who have been removed since."""
    aside = session.get("guests_aside", [])
    return [(key, label) for key, label in aside if accounts.stored_id(site(), key) is not None]


def members_aside() -> list[str]:
    return list(session.get("members_aside", []))


def has_guest_data() -> bool:
    return not member() and accounts.stored_id(site(), visitor()) is not None


def check_room_aside() -> None:
    if has_guest_data() and len(guests_aside()) >= MOST_ASIDE:
        raise BadInputError(
            f"This browser keeps {MOST_ASIDE} guests aside at most; "
            "one of you needs to make an account, or to delete their data."
        )


def guest_to_keep() -> str | None:
    """For a form that signs in: the guest's key, unless it says that they are someone else."""
    if has_guest_data() and request.form.get("guest") != "someone-else":
        return visitor()
    check_room_aside()
    return None


def step_aside(label: str = "") -> None:
    """Note the current person, so that they can be switched back to."""
    if is_signed_in_by_proxy():
        return  # the sign-in page leads back to them
    if signed_in := member():
        forget_name(signed_in.name)
        session["members_aside"] = [signed_in.name, *members_aside()][:MOST_ASIDE]
    elif has_guest_data():
        label = names.tidy(label) if label.strip() else session.get("label") or _free_label()
        session["guests_aside"] = [*guests_aside(), (visitor(), label)]


def forget_name(name: str) -> None:
    session["members_aside"] = [each for each in members_aside() if each != name]


def _free_label() -> str:
    taken = {label for _, label in guests_aside()}
    labels = (f"Guest {number}" for number in range(1, len(taken) + 2))
    return next(label for label in labels if label not in taken)


def _forget_person() -> None:
    _forget("visitor", "member", "label", *PERSONAL)
    current().member = None


def _forget(*keys: str) -> None:
    for key in keys:
        session.pop(key, None)
