"""Fetches a MovieLens release into the data folder. Only a checked archive gets its name."""

import hashlib
import zipfile
from collections.abc import Iterator
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.request import urlopen

from ratefive.errors import RateFiveError
from ratefive.services.catalogue.releases import Release
from ratefive.services.progress import Report
from ratefive.services.site import Site

SECONDS_OF_SILENCE = 30  # before giving up; also the longest that a cancel waits
_BLOCK_BYTES = 1 << 20


def fetch(site: Site, release: Release, report: Report) -> Path:
    archive = site.settings.home / "downloads" / f"{release.name}.zip"
    if archive.exists() and _is_sound(archive, release):
        return archive
    url = f"{site.settings.movielens_url.rstrip('/')}/{archive.name}"
    archive.parent.mkdir(exist_ok=True)
    draft = archive.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.writelines(_blocks(url, release, report))
        if not _is_sound(draft, release):
            raise _failure(url, "it fails its checksum" if release.sha256 else "it is no zip file")
        return draft.replace(archive)
    finally:
        draft.unlink(missing_ok=True)


def _blocks(url: str, release: Release, report: Report) -> Iterator[bytes]:
    stage = f"Downloading {release.name}"
    report(stage, 0)
    try:
        with urlopen(url, timeout=SECONDS_OF_SILENCE) as response:
            size, done = response.length or release.megabytes * 1_000_000, 0
            while block := response.read1(_BLOCK_BYTES):
                yield block
                done += len(block)
                report(stage, min(done / size, 1))
            if response.length:  # the bytes that were promised and never came
                raise IncompleteRead(b"")
    except IncompleteRead:
        raise _failure(url, "it was cut off") from None
    except (OSError, HTTPException) as error:
        raise _failure(url, str(getattr(error, "reason", error))) from error


def _is_sound(archive: Path, release: Release) -> bool:
    if release.sha256 is None:  # the zip's own checksums are checked as it is read
        return zipfile.is_zipfile(archive)
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == release.sha256


def _failure(url: str, cause: str) -> RateFiveError:
    return RateFiveError(
        f"{url} can't be downloaded ({cause}); try again, or fetch it yourself and load the file."
    )
