"""Data folders that take long to load and train, kept from one test run to the next."""

import hashlib
import shutil
import sys
from datetime import UTC, datetime
from importlib.metadata import distributions

from ratefive.store.files import locked
from tests.support.processes import ROOT

CACHE = ROOT / ".sites_cache"
SOURCES = ("app", "models", "migrations", "tests/conftest.py", "tests/support")
# import-linter stops the services, which fill the folders, from using `web` and `commands`.
UNUSED_FOLDERS = {"__pycache__", "web", "commands"}


def fingerprint(root=ROOT):
    """Changes with anything that could change a prepared folder."""
    libraries = sorted(f"{each.name} {each.version}" for each in distributions())
    today = datetime.now(UTC).date()  # a site acts on the age of what it holds
    digest = hashlib.sha256(f"{sys.version} {libraries} {today}".encode())
    for source in SOURCES:
        for path in sorted([root / source, *(root / source).rglob("*")]):
            name = path.relative_to(root)
            if path.is_file() and UNUSED_FOLDERS.isdisjoint(name.parts):
                digest.update(bytes(name) + path.read_bytes())
    return digest.hexdigest()[:16]


def copy_prepared(kept, build, target):
    """Copies the folder `kept`. If it is missing, `build(path)` makes it, in place of any other
    folder beside it."""
    kept.parent.mkdir(parents=True, exist_ok=True)
    with locked(kept.parent.with_suffix(".lock")):
        if not kept.exists():
            shutil.rmtree(kept.parent)
            kept.parent.mkdir()
            build(kept.with_name("draft"))
            kept.with_name("draft").rename(kept)
        return shutil.copytree(kept, target)
