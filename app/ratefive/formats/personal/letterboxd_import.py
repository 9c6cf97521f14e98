"""The CSV that Letterboxd imports.

It has no `WatchedDate`: that would make a diary entry, and our dates are mostly those of rating.
"""

import io
import re
import zipfile
from collections.abc import Collection, Iterable, Sequence

from ratefive.domain.entries import Kind
from ratefive.domain.personal import PersonalRow
from ratefive.formats.cells import as_spreadsheet_text

_MOST_BYTES = 1_000_000  # Letterboxd's limit for one file
_HEADER = b"imdbID,tmdbID,Title,Year,Rating\n"


def write_for_letterboxd(
    rows: Iterable[PersonalRow], kinds: Collection[Kind] = (Kind.RATED, Kind.SEEN)
) -> list[bytes]:
    """As many files as it takes."""
    parts = [bytearray(_HEADER)]
    for row in rows:
        if row.kind in kinds and row.is_film and (row.title or row.imdb_id or row.tmdb_id):
            line = _line(row)
            if len(parts[-1]) + len(line) > _MOST_BYTES:
                parts.append(bytearray(_HEADER))
            parts[-1] += line
    return [bytes(part) for part in parts]


def zip_parts(parts: Sequence[bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, part in enumerate(parts, start=1):
            archive.writestr(f"letterboxd-{number}.csv", part)
    return packed.getvalue()


def _line(row: PersonalRow) -> bytes:
    cells = (row.imdb_id, row.tmdb_id, _title(row.title), row.year, row.stars)
    return (",".join(str(cell or "") for cell in cells) + "\n").encode()


def _title(title: str) -> str:
    # Spreadsheets don't know Letterboxd's backslash, so any separator may start a cell for them.
    pieces = re.split(r"(?<=[,;])", " ".join(title.split()))
    text = "".join(map(as_spreadsheet_text, pieces)).replace("\\", "/").replace('"', '\\"')
    return f'"{text}"'
