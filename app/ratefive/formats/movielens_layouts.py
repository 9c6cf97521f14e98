"""The three ways in which MovieLens has laid out a release, each read into rows of one kind."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ratefive.formats.bundles import BundledFile
from ratefive.formats.tables import Row, headerless_layout, make_row, read_rows

# In the order of 100K's columns of flags.
FLAGGED_GENRES = (
    *("unknown", "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary"),
    *("Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi"),
    *("Thriller", "War", "Western"),
)
_FREE_TEXT = ("title", "tag")


@dataclass(frozen=True)
class ReleaseTable:
    file_name: str
    columns: Sequence[str]  # those that the header must name; with no header, all of them
    separator: str | None = None  # of a file with no header

    def rows(self, files: Mapping[str, BundledFile]) -> Iterator[Row]:
        """No rows, if the release lacks this file."""
        if self.file_name not in files:
            return iter(())
        member = files[self.file_name]
        if self.separator is None:
            return read_rows(member.read(), member.path.name, self.columns)
        return _bare_rows(member, self.separator, self.columns)


@dataclass(frozen=True)
class ReleaseLayout:
    ratings: str
    films: ReleaseTable
    ratings_separator: str | None = None
    extras: Mapping[str, ReleaseTable] = field(default_factory=dict)
    has_own_ids: bool = False  # 100K's 2 is GoldenEye; everywhere else it is Jumanji

    def rows(self, extra: str, files: Mapping[str, BundledFile]) -> Iterator[Row]:
        return self.extras[extra].rows(files) if extra in self.extras else iter(())

    def size(self, extra: str, files: Mapping[str, BundledFile]) -> int:
        member = files.get(self.extras[extra].file_name) if extra in self.extras else None
        return member.size if member else 0


LAYOUTS = (
    ReleaseLayout(  # 20M and later
        "ratings.csv",
        ReleaseTable("movies.csv", ("movieId", "title")),
        extras={
            "links": ReleaseTable("links.csv", ("movieId",)),
            "tags": ReleaseTable("tags.csv", ("userId", "movieId", "tag")),
        },
    ),
    ReleaseLayout(  # 1M and 10M
        "ratings.dat",
        ReleaseTable("movies.dat", ("movieId", "title", "genres"), "::"),
        ratings_separator="::",
        extras={
            "tags": ReleaseTable("tags.dat", ("userId", "movieId", "tag", "timestamp"), "::"),
            "people": ReleaseTable(
                "users.dat", ("userId", "gender", "age", "occupation", "zip"), "::"
            ),
        },
    ),
    ReleaseLayout(  # 100K
        "u.data",
        ReleaseTable("u.item", ("movieId", "title", "date", "video", "url", *FLAGGED_GENRES), "|"),
        ratings_separator="\t",
        extras={
            "people": ReleaseTable("u.user", ("userId", "age", "gender", "occupation", "zip"), "|")
        },
        has_own_ids=True,
    ),
)


def _bare_rows(member: BundledFile, separator: str, columns: Sequence[str]) -> Iterator[Row]:
    """Nothing is quoted in these files, so a separator too many belongs to the title or tag."""
    data = member.read()
    layout = headerless_layout(data, member.path.name, separator, columns)
    text_at = next((at for at, name in enumerate(columns) if name in _FREE_TEXT), len(columns) - 1)
    for line, text in enumerate(layout.skip_header(io.BytesIO(data)), start=1):
        *before, rest = text.lstrip("\ufeff").split(separator, text_at)
        cells = [*before, *rest.rsplit(separator, len(columns) - text_at - 1)]
        if row := make_row(layout, line, cells):
            if len(cells) < len(columns):
                needed = f"{len(columns)} cells with {separator!r} between them"
                raise row.error(f"there should be {needed}; see if the file was cut off")
            yield row
