"""Makes the archive of a released version's data folder, with its backup and what it showed.

Run it from a checkout of that version, so that its code does the writing:

    PYTHONPATH=.:app:models python make_site.py schema-0002.tar.xz
"""

import json
import sys
import tarfile
import tempfile
from pathlib import Path

from ratefive.domain.entries import Kind
from ratefive.services.accounts import accounts
from ratefive.services.backups.backups import back_up
from ratefive.services.imports import exporting, feeds
from ratefive.services.ratings import entries
from ratefive.services.site import open_site
from ratefive.settings import Settings
from tests.support import data_sets
from tests.support.personal_files import bring, letterboxd, said

DAY = "2020-01-01"


def fill(site, folder):
    links = [(n, 9_000_000 + n, 700_000 + n) for n in range(1, 31)]
    data_sets.write_data_set(folder, data_sets.plain_films(30), data_sets.two_camps(), links)
    data_sets.load_and_train(site, folder)
    film = {name: data_sets.film_id(site, n) for n, name in enumerate(data_sets.NAMES, start=1)}

    entries.rate(site, "guest", film["Amber"], 2)
    entries.rate(site, "guest", film["Amber"], 5)
    entries.mark(site, "guest", film["Birch"], Kind.WATCHLIST)
    entries.rate(site, "guest", film["Birch"], 4)
    entries.mark(site, "guest", film["Cedar"], Kind.DISMISSED)
    entries.mark(site, "guest", film["Kelp"], Kind.UNSEEN)
    bring(site, "guest", letterboxd((DAY, "Dune", 1984), (DAY, "Ember", 1985)), "watched.csv")
    entries.mark(site, "guest", film["Dune"], Kind.WATCHLIST)
    rated = (("Amber", 1981, 1), ("Fjord", 1986, 3), ("Grove", 1987, 4.5), ("Orbit", 2017, 4))
    bring(site, "guest", letterboxd(*((DAY, *row) for row in rated)))
    bring(site, "guest", letterboxd((DAY, "Grove", 1987, 4.5)))
    entries.remove(site, "guest", film["Fjord"])
    feeds.renew(site, "guest")

    entries.rate(site, "soon a member", film["Lagoon"], 5)
    accounts.sign_up(site, "soon a member", "Ann", "a long password", "here")


def main(archive):
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(scratch) / "kept"
        site = open_site(Settings(home=kept / "home"))
        fill(site, Path(scratch) / "two-camps")
        back_up(site, kept / "backup.zip")
        shown = {
            "said": said(site, "guest"),
            "export": json.loads(exporting.export(site, "guest", exporting.Form.EVERYTHING).data),
            "feed": feeds.token(site, "guest"),
        }
        site.database.close()
        (kept / "shown.json").write_text(json.dumps(shown))
        with tarfile.open(archive, "w:xz") as packed:
            packed.add(kept, arcname=".")


if __name__ == "__main__":
    main(sys.argv[1])
