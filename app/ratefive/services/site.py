"""One site: its settings and its data folder, opened. Every service takes one."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

from ratefive.errors import NotFoundError, RateFiveError, StorageError
from ratefive.settings import Settings
from ratefive.store import backups
from ratefive.store.database import Database
from ratefive.store.files import locked, replace_text
from ratefive.store.schema import is_blank, migrate
from ratefive.store.snapshots import SnapshotFolder

T = TypeVar("T")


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

    def at_most_every(self, seconds: float, name: str, chore: Callable[[], object]) -> None:
        self.get(name, time.monotonic() // seconds, chore)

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
    memo: Memo = field(default_factory=Memo)


def open_site(settings: Settings) -> Site:
    """Create the data folder if need be, and migrate its database."""
    home = settings.home
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        secret_key = _secret_key(settings)
    except OSError as error:
        raise RateFiveError(
            f"The data folder {home} can't be used ({error.strerror}); "
            "set RATEFIVE_HOME to a folder that you can write to."
        ) from error
    database, snapshots = Database(home, settings.database_url), SnapshotFolder(home / "snapshots")
    # Starting afresh here would hide the loss, and daily backups would push the good ones out.
    if (snapshots.numbers() or backups.listed(home)) and is_blank(database):
        database.close()
        raise StorageError(
            f"{home} belongs to a site, but the database is missing or empty; "
            "check RATEFIVE_DATABASE_URL, or restore a backup into a new folder."
        )
    migrate(database, back_up=partial(backups.make_before_migration, home, database))
    return Site(settings, database, snapshots, secret_key)


def open_existing_site(settings: Settings) -> Site:
    if not any((settings.home / name).exists() for name in ("secret-key", "ratefive.db")):
        raise NotFoundError(f"There is no site in {settings.home}; check RATEFIVE_HOME.")
    return open_site(settings)


def _secret_key(settings: Settings) -> str:
    path = settings.home / "secret-key"
    with locked(settings.home / "setup.lock"):
        if not path.exists() or not path.stat().st_size:
            replace_text(path, secrets.token_hex(32))
        return path.read_text(encoding="utf-8")
