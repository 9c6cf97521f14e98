"""Fetches a MovieLens release into the data folder. Only a checked archive gets its name."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import requests

from ratefive.domain.errors import BadInputError, RateFiveError
from ratefive.services.datasets.releases import Release
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site

SECONDS_OF_SILENCE = 30  # before giving up
_BLOCK_BYTES = 1 << 16


def fetch(site: Site, release: Release, report: Report) -> Path:
    archive = _archive(site, release)
    if archive.exists() and _is_sound(archive, release):
        return archive
    url = f"{site.settings.movielens_url.rstrip('/')}/{archive.name}"
    draft = archive.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.writelines(_blocks(url, release, report))
        if _is_sound(draft, release):
            return draft.replace(archive)
        cause = _flaw(release)
    except requests.RequestException as error:
        cause = _cause(error)
    finally:
        draft.unlink(missing_ok=True)
    raise RateFiveError(f"{url} can't be downloaded ({cause}). {_way_round(archive, release)}")


def adopt(site: Site, release: Release, file: Path) -> None:
    """Check a copy that came by hand, and keep it as if it had been downloaded."""
    if not _is_sound(file, release):
        raise BadInputError(f"{file.name} is not GroupLens's {release.name}: {_flaw(release)}.")
    file.replace(_archive(site, release))


def _archive(site: Site, release: Release) -> Path:
    folder = site.settings.home / "downloads"
    folder.mkdir(exist_ok=True)
    return folder / f"{release.name}.zip"


def _blocks(url: str, release: Release, report: Report) -> Iterator[bytes]:
    stage = f"Downloading {release.name}"
    report(stage, 0)
    with requests.get(url, stream=True, timeout=SECONDS_OF_SILENCE) as response:
        response.raise_for_status()
        size, done = response.raw.length_remaining or release.megabytes * 1_000_000, 0
        for block in response.iter_content(_BLOCK_BYTES):
            yield block
            done += len(block)
            report(stage, min(done / size, 1))


def _is_sound(archive: Path, release: Release) -> bool:
    if release.sha256 is None:
        return _is_whole_zip(archive)
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == release.sha256


def _is_whole_zip(archive: Path) -> bool:
    try:
        with zipfile.ZipFile(archive) as files:
            return files.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        return False


def _flaw(release: Release) -> str:
    return "it fails its checksum" if release.sha256 else "it is no zip file, or a damaged one"


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection: the server's certificate has expired, or isn't trusted here"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "it was cut off"
    if error.response is not None:
        return f"HTTP {error.response.status_code} {error.response.reason}"
    return "the server can't be reached, or timed out"


def _way_round(archive: Path, release: Release) -> str:
    if release.sha256 is None:
        return "Try again later, or load a copy from a source that you trust."
    advice = (
        "Try again later, or get a copy anywhere: it is checked against the pinned SHA-256. "
        "Name a mirror in RATEFIVE_MOVIELENS_URL, upload the file on the admin's Data page, "
        f"or save it as {archive}."
    )
    return f"{advice} The file that is there now fails the check." if archive.exists() else advice
