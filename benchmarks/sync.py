"""Times `ratefive sync` on a large library, beside importing the same films as a file.

Run it alone, on Linux: `python -m benchmarks.sync [HOME]`. HOME is a prepared data folder, which
is only copied. Without one, the starter is prepared first.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.sites import MEGABYTE, table
from ratefive.services.catalogue.films import catalogue
from ratefive.services.ratings import entries
from ratefive.services.site import Site, open_site
from ratefive.settings import Settings
from tests.support.jellyfin import Jellyfin
from tests.support.linked import link_server
from tests.support.plex import Plex
from tests.support.processes import RATEFIVE, environment
from tests.support.stand_ins import MediaStandIn, Movie, many_movies

SECONDS_BETWEEN_WRITES = 0.02
# `wait4` would count the memory of this process too, from before the child's `exec`.
PRINT_PEAK = "print(*(n.split()[1] for n in open('/proc/self/status') if n.startswith('VmHWM')))"
SYNC = "from ratefive.cli import main; main(['sync'], standalone_mode=False)"
IMPORT = """
import sys
from ratefive.services.imports.importing import import_file
from ratefive.services.site import open_site
from ratefive.settings import Settings
import_file(open_site(Settings.from_environment()), "bob", open(sys.argv[1], "rb").read(), "a", {})
"""


def library(site: Site, size: int) -> list[Movie]:
    """Half of it is in the catalogue."""
    ours = [film for film in catalogue(site).films.values() if film.imdb_id][: size // 2]
    movies = many_movies(size, first=50_000_000)
    known = [
        replace(movie, title=it.title, year=it.year, imdb_id=it.imdb_id, tmdb_id=it.tmdb_id)
        for movie, it in zip(movies, ours, strict=False)
    ]
    return known + movies[len(known) :]


def measured(site: Site, code: str, *arguments: object, **settings: str) -> tuple[str, ...]:
    """Wall time, processor time, peak memory, and the longest that another writer waited."""
    command = [sys.executable, "-c", f"{code}\n{PRINT_PEAK}", *map(str, arguments)]
    variables, this = environment(site.settings.home, **settings), psutil.Process()
    started, before, longest = time.perf_counter(), this.cpu_times(), 0.0
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            asked = time.perf_counter()
            with site.database.writing():
                longest = max(longest, time.perf_counter() - asked)
            time.sleep(SECONDS_BETWEEN_WRITES)
        wall, after = time.perf_counter() - started, this.cpu_times()
        peak = int(child.communicate()[0]) * 1024 / MEGABYTE
    ours = sum(getattr(after, n) - getattr(before, n) for n in ("children_user", "children_system"))
    return f"{wall:.1f} s", f"{ours:.1f} s", f"{peak:.0f} MB", f"{longest:.2f} s"


def compare(home: Path, server: MediaStandIn, size: int) -> list[tuple[str, ...]]:
    site, name = open_site(Settings(home=home, **server.settings)), server.service.title()
    with closing(site.database):
        server.films = library(site, size)
        link_server(site, server, server.add_user("ann", watched={f.number for f in server.films}))
        rows = [
            (f"{name}, {turn}", *measured(site, SYNC, **server.settings))
            for turn in ("first sync", "no change")
        ]
        file = home / "seen.csv"
        file.write_text("\n".join(["imdb_id,rating", *(f"{f.imdb_id},4.5" for f in server.films)]))
        rows.append((f"{name}'s films as a file", *measured(site, IMPORT, file)))
        assert [len(entries.answers(site, each)) for each in ("ann", "bob")] == [size, size]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, nargs="?")
    parser.add_argument("--films", type=int, default=10_000)
    arguments = parser.parse_args()
    rows = [("", "Wall time", "Processor time", "Peak memory", "Longest wait to write")]
    with tempfile.TemporaryDirectory() as scratch:
        if not (original := arguments.home):
            original = Path(scratch, "starter")
            subprocess.run([*RATEFIVE, "prepare"], env=environment(original), check=True)
        for stand_in in (Jellyfin(), Plex()):
            home = shutil.copytree(original, Path(scratch, stand_in.service))
            with stand_in.running() as server:
                rows += compare(home, server, arguments.films)
    print(table(*rows))


if __name__ == "__main__":
    main()
