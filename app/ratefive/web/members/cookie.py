"""Who the cookie says is using this browser, and who has stepped aside.

It holds a guest's key or a member's session token, never both.
"""

from datetime import UTC, datetime

from flask import session

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import accounts, names, visits
from ratefive.web.context import current, member, site, visitor

MOST_ASIDE = 8  # guests, and as many members' names: a cookie holds 4 kB


def recognise() -> None:
    """Look the member up. One whose session has ended becomes a fresh guest."""
    if "member" in session:
        current().member = accounts.member_in_session(site(), session["member"])
        if current().member is None:
            _forget_person()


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


def become_guest(key: str, label: str) -> None:
    leave()
    session.update(visitor=key, label=label)
    session["guests_aside"] = [each for each in guests_aside() if each[0] != key]


def leave() -> None:
    if "member" in session:
        accounts.sign_out(site(), session["member"])
    _forget_person()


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


def step_aside(label: str = "") -> None:
    """Note the current person, so that they can be switched back to."""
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
    # Without its token, no form that was opened as this person can be sent as the next.
    for name in ("visitor", "member", "label", "csrf_token", "toast", "_flashes"):
        session.pop(name, None)
    current().member = None
