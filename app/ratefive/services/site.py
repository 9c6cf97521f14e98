"""One site: its settings and its data folder, opened. Every service takes one.

A web request gives services a `RequestSite`, through which they all see one state of the site.
"""

import hmac
import secrets
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from ratefive.domain.ages import strictest
from ratefive.domain.errors import BadInputError, NotFoundError, RateFiveError, StorageError
from ratefive.domain.films import Film
from ratefive.settings import Settings
from ratefive.store import archives, backups, site_values, tables
from ratefive.store.database import Database, RequestDatabase
from ratefive.store.files import locked, make_private, replace_text, sync
from ratefive.store.schema import has_rows, is_blank, migrate
from ratefive.store.snapshots import SnapshotFolder

T = TypeVar("T")

KEY_FILE = "secret-key"
# While this folder is there and the database isn't, the rest is what a killed restore left.
RESTORE_STAGING = ".restore-in-progress"
# These are made private rather than the data folder, which may be in use for other things too.
OWN_FILES = (
    *(KEY_FILE, "ratefive.db*", "setup.lock", "write.lock", "backup.lock", "job.*", "explore.*"),
    *("films.lock", "describe.*", "publish.*", "sync.*", "links"),
    *("backups", "downloads", "results", "snapshots", "spark", "spark.log", "uploads"),
)


class Memo:
    """Keeps the latest version of each thing that is slow to build. Threads build it once."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, name: str, version: Hashable, build: Callable[[], T]) -> T:
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._kept or self._kept[name][0] != version:
                self._kept[name] = (version, build())
            return cast(T, self._kept[name][1])

    def derived_from(self, name: str, source: object, build: Callable[[], T]) -> T:
        """Built again when `source` is another object. Keeping it stops its id being reused."""
        return self.get(name, id(source), lambda: (source, build()))[1]

    def get_or_previous(self, name: str, version: Hashable, build: Callable[[], T]) -> T:
        """The version before answers, if there is one, while another thread builds this one."""
        if name not in self._kept:
            return self.get(name, version, build)
        kept_version, kept = self._kept[name]
        if kept_version != version and not self._locks[name].locked():
            threading.Thread(target=self.get, args=(name, version, build), daemon=True).start()
        return cast(T, kept)


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database
    snapshots: SnapshotFolder
    secret_key: str = field(repr=False)
    memo: Memo = field(default_factory=Memo)  # shared by all visitors, whatever they may see
    age_limit: int | None = None
    # The keys of whoever is looking, set by `library.as_seen_by`. None is the admin or a command,
    # and sees every private film. A request starts with no keys, and sees none.
    viewers: frozenset[str] | None = None

    def limited_to(self, *ages: int | None) -> Self:
        """The site as someone of the youngest of these ages sees it.

        Its `model_in_service` lists only the films that suit them. Whatever finds films in
        another way asks `offers`.
        """
        return replace(self, age_limit=strictest(self.age_limit, *ages))

    def sign(self, text: str) -> bytes:
        """A digest that only this site can make. Begin the text with what it is for."""
        return hmac.digest(self.secret_key.encode(), text.encode(), "sha256")

    def offers(self, film: Film) -> bool:
        """Under an age limit, a film of unknown age is left out."""
        age = film.facts.min_age
        suits = self.age_limit is None or (age is not None and age <= self.age_limit)
        return suits and not film.is_hidden


@dataclass(frozen=True)
class RequestSite(Site):
    """Holds one read transaction, and what has been looked up `once_per_request`."""

    database: RequestDatabase

    @classmethod
    def of(cls, site: Site) -> "RequestSite":
        database = RequestDatabase(site.database)
        shared = site.snapshots, site.secret_key, site.memo
        return cls(site.settings, database, *shared, viewers=frozenset())


def once_per_request(look_up: Callable[[Site], T]) -> Callable[[Site], T]:
    """A request keeps the result until it writes. Commands and jobs look it up each time."""

    @wraps(look_up)
    def kept(site: Site) -> T:
        if not (isinstance(site, RequestSite) and site.database.is_shared):
            return look_up(site)
        if look_up not in site.database.results:
            site.database.results[look_up] = look_up(site)
        return cast(T, site.database.results[look_up])

    return kept


@once_per_request
def stored_values(site: Site) -> dict[str, Any]:
    """By `site_values.Name`."""
    with site.database.reading() as connection:
        return site_values.get_all(connection)


def adding_films(site: Site) -> AbstractContextManager[None]:
    """Held from `films.next_id` until the films are stored: look-ups add films beside any job."""
    return locked(site.settings.home / "films.lock")


def open_site(settings: Settings) -> Site:
    """Create the data folder if need be, and migrate its database."""
    home = settings.home
    with _setting_up(home):
        for pattern in OWN_FILES:
            for path in home.glob(pattern):
                make_private(path)
    database, snapshots = Database(home, settings.database_url), SnapshotFolder(home / "snapshots")
    try:
        _check_not_lost(home, database, snapshots)
        secret_key = _secret_key(home, database)
        migrate(database, back_up=partial(backups.make_before_migration, home, database))
    except BaseException:
        database.close()
        raise
    return Site(settings, database, snapshots, secret_key)


def open_existing_site(settings: Settings) -> Site:
    if not any((settings.home / name).exists() for name in (KEY_FILE, "ratefive.db", "snapshots")):
        raise NotFoundError(f"There is no site in {settings.home}; check RATEFIVE_HOME.")
    return open_site(settings)


def replace_lost_key(settings: Settings, backup: Path | None) -> None:
    """With the backup's key, or else with a new one."""
    key = archives.secret_key_in(backup) if backup else _new_key()
    with _setting_up(settings.home):
        if _stored_key(settings.home):
            raise BadInputError(f"The key isn't lost; {settings.home / KEY_FILE} stays as it is.")
        _store_key(settings.home, key)


@contextmanager
def _setting_up(home: Path) -> Iterator[None]:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(home / "setup.lock"):
            yield
    except OSError as error:
        raise RateFiveError(
            f"The data folder {home} can't be used ({error.strerror}); "
            "set RATEFIVE_HOME to a folder that you can write to."
        ) from error


def _check_not_lost(home: Path, database: Database, snapshots: SnapshotFolder) -> None:
    """Starting afresh would hide the loss, and daily backups would push the good ones out."""
    if (home / RESTORE_STAGING).exists() and is_blank(database):
        raise StorageError(f"A restore into {home} was cut off; run `ratefive restore` again.")
    moved_mark = home / "ratefive.db.moved"
    was_moving = not database.is_local and (home / "ratefive.db").exists()
    if ((backups.listed(home) or was_moving) and is_blank(database)) or (
        snapshots.numbers() and not has_rows(database, tables.movies)
    ):
        advice = "check RATEFIVE_DATABASE_URL, or restore a backup into a new folder."
        if was_moving:
            advice += (
                " If `ratefive move` wasn't run or was cut off, ratefive.db still holds everything:"
                f" unset RATEFIVE_DATABASE_URL, delete {moved_mark} if it is there, and move."
            )
        raise StorageError(
            f"{home} belongs to a site, but the database is missing or empty; {advice}"
        )


def _secret_key(home: Path, database: Database) -> str:
    with _setting_up(home):
        if not _stored_key(home):
            if has_rows(database, tables.visitors):
                raise RateFiveError(
                    f"{home / KEY_FILE} is missing or empty, and without it no guest can reach "
                    "their ratings. Every backup holds it: run `ratefive prepare --key-from "
                    f"BACKUP`, such as with a file in {home / 'backups'}. With no backup, run "
                    "`ratefive prepare --new-key`: guests start again, and members sign in again."
                )
            _store_key(home, _new_key())
        return _stored_key(home)


def _new_key() -> str:
    return secrets.token_hex(32)


def _stored_key(home: Path) -> str:
    path = home / KEY_FILE
    return path.read_text(encoding="utf-8") if path.exists() else ""


def _store_key(home: Path, key: str) -> None:
    replace_text(home / KEY_FILE, key)
    sync(home)
