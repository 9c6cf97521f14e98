"""The household's library as one visitor may see it.

A film is private while it is known only from a library. A member with a linked media account sees
what their own accounts see. Anyone else sees the library that the admin shares with guests, if
there is one. For all other people a private film does not exist: `services.catalogue.films` and
`model_in_service` leave it out, by the site's `view`. They also apply the view's certificates,
which would tell anyone else what a library holds.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

from ratefive.services.site import Memo, Site, once_per_request, stored_values
from ratefive.store import library
from ratefive.store.library import Item
from ratefive.store.site_values import Name

S = TypeVar("S", bound=Site)
LinkIds = frozenset[int]

MOST_VIEWS_KEPT = 32  # in each worker; one of 10,000 films takes a few megabytes
_GUEST = ""  # no member has this key


@dataclass(frozen=True)
class View:
    """All that depends on who is looking. People who have the same links share one."""

    private: frozenset[int]  # anyone's
    hidden: frozenset[int] = frozenset()  # the private films that don't exist for them
    departed: frozenset[int] = frozenset()  # in no library now; only the admin sees these
    library: frozenset[int] | None = None  # None if they have no library
    items: tuple[Mapping[int, Item], ...] = ()  # for each of their links, by film id
    min_ages: Mapping[int, int] = field(default_factory=dict)  # by their library's certificates
    memo: Memo = field(default_factory=Memo)  # for what is made from this view

    def items_of(self, film_id: int) -> list[Item]:
        return [own[film_id] for own in self.items if film_id in own]


def as_seen_by(site: S, *visitors: str) -> S:
    """Hides what any of these visitors may not know of. No visitors means a guest.

    Their library is what all of them have in theirs. This replaces any earlier viewers.
    """
    return replace(site, viewers=frozenset(visitors or [_GUEST]))


def as_seen_by_the_admin(site: S) -> S:
    return replace(site, viewers=None)


def has_library(site: Site) -> bool:
    return view(site).library is not None


def favourites(site: Site) -> list[int]:
    """The films that the viewer's own accounts have marked. A shared library has none."""
    if not site.viewers or site.viewers.isdisjoint(_owners(site, site.viewers).values()):
        return []
    seen = view(site)
    marked = (film for own in seen.items for film, item in own.items() if item.is_favourite)
    return seen.memo.get("favourites", None, lambda: sorted(set(marked)))


def view(site: Site) -> View:
    if site.viewers is None:
        return _libraries(site).of_admin
    views = _views(site)  # a page asks again for each film on it
    if site.viewers not in views:
        views[site.viewers] = _libraries(site).view(site, _links_of_each(site, site.viewers))
    return views[site.viewers]


def _links_of_each(site: Site, viewers: frozenset[str]) -> frozenset[LinkIds]:
    """Someone without a link has the shared one, if there is one."""
    owners = _owners(site, viewers)
    shared = frozenset(owners.keys() & {stored_values(site).get(Name.GUESTS_LIBRARY)})
    return frozenset(
        frozenset(link_id for link_id, owner in owners.items() if owner == viewer) or shared
        for viewer in viewers
    )


class _Libraries:
    """One revision of them all. Each is read when it is first needed."""

    def __init__(self, site: Site) -> None:
        with site.database.reading() as connection:
            self._private = library.private_films(connection)
            self.of_admin = View(self._private, departed=library.departed_films(connection))
        self._items = Memo()
        self._views: dict[frozenset[LinkIds], View] = {}

    def view(self, site: Site, people: frozenset[LinkIds]) -> View:
        if (found := self._views.get(people)) is None:
            if len(self._views) >= MOST_VIEWS_KEPT:
                self._views.clear()
            found = self._views[people] = self._view(site, people)
        return found

    def _view(self, site: Site, people: frozenset[LinkIds]) -> View:
        if not people or not all(people):
            return View(self._private, hidden=self._private)
        items = [[self._items_of(site, link_id) for link_id in sorted(own)] for own in people]
        common = frozenset.intersection(*(frozenset[int]().union(*own) for own in items))
        return View(
            self._private,
            hidden=self._private - common,
            library=common,
            items=tuple(items[0]) if len(people) == 1 else (),
            min_ages=_strictest_ages(chain.from_iterable(items), common),
        )

    def _items_of(self, site: Site, link_id: int) -> dict[int, Item]:
        def read() -> dict[int, Item]:
            with site.database.reading() as connection:
                return library.items(connection, link_id)

        return self._items.get(str(link_id), None, read)


def _strictest_ages(
    libraries: Iterable[Mapping[int, Item]], film_ids: frozenset[int]
) -> dict[int, int]:
    ages: dict[int, int] = {}
    for items in libraries:
        for film_id, item in items.items():
            if item.min_age is not None and film_id in film_ids:
                ages[film_id] = max(item.min_age, ages.get(film_id, 0))
    return ages


@once_per_request
def _libraries(site: Site) -> _Libraries:
    names = Name.LIBRARY_REVISION, Name.CATALOGUE_REVISION, Name.ACTIVE_DATA_SET
    revision = tuple(map(stored_values(site).get, names))
    return site.memo.get("libraries", revision, lambda: _Libraries(site))


@once_per_request
def _views(_site: Site) -> dict[frozenset[str], View]:
    return {}


def _owners(site: Site, viewers: frozenset[str]) -> dict[int, str]:
    """Of their links and the shared one. Each request asks, so unlinking holds at once."""
    values = stored_values(site)
    if not viewers or Name.LIBRARY_REVISION not in values:
        return {}
    with site.database.reading() as connection:
        return library.owners(connection, viewers, values.get(Name.GUESTS_LIBRARY))
