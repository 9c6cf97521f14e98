"""Files that the admin uploaded, kept only until their job has read them."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ratefive.services.site import Site

MOST_BYTES = 1_000_000_000  # three times the largest MovieLens release


@contextmanager
def saved(site: Site, streams: Mapping[str, IO[bytes]]) -> Iterator[Path]:
    """A new folder with these files, by name. The block hands it to a job, or else it goes."""
    _root(site).mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=_root(site)))
    try:
        for name, stream in streams.items():
            with (folder / name).open("wb") as file:
                shutil.copyfileobj(stream, file)
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def clear(site: Site) -> None:
    """For the job that holds the lock: any other upload is a killed job's, or will be refused."""
    shutil.rmtree(_root(site), ignore_errors=True)


def _root(site: Site) -> Path:
    return site.settings.home / "uploads"
