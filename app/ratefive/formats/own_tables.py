"""Any table of ratings with a table of the items rated, as a `TablePair` describes them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from ratefive.domain.errors import BadInputError
from ratefive.formats.bundles import BundledFile, open_bundle
from ratefive.formats.cells import parse_id
from ratefive.formats.ratings_table import HEAD_BYTES, RatingsForm, read_ratings
from ratefive.formats.records import DataSetFile, ListedFilm, ListedPerson, TablePair
from ratefive.formats.tables import Row, find_layout, read_rows
from ratefive.formats.titles import Title, parse_genres, parse_title

_YEAR = re.compile(r"(?P<year>-?\d{1,4})(?:[.,]0+)?|(?:.*\D)?(?P<dated>[12]\d{3})(?:\D.*)?")


def read_tables(source: Path, pair: TablePair, on_progress: Callable[[float], None]) -> DataSetFile:
    """`source` is the ratings table, or a zip or folder with ratings.csv and the items table."""
    with _open_tables(source, pair.items) as (ratings_file, items_file):
        items = _read_items(items_file, pair)
        if pair.time_column:  # MovieLens may lack its own, but a column that was named must exist
            with ratings_file.open() as stream:
                find_layout(stream.read(HEAD_BYTES), ratings_file.path.name, [pair.time_column])
        ratings = read_ratings(ratings_file, _form(pair, items_file), list(items), on_progress)
    return DataSetFile(
        name=items_file.path.parent.name or items_file.path.stem,
        films=list(items.values()),
        people=[ListedPerson(person) for person in ratings.person_ids],
        person_rows=ratings.person_rows,
        film_rows=ratings.film_rows,
        values=ratings.values,
        rated_at=ratings.rated_at,
        scale=pair.scale,
        item_noun=pair.noun,
        is_movielens=False,
    )


def _form(pair: TablePair, items_file: BundledFile) -> RatingsForm:
    return RatingsForm(
        pair.person_column,
        pair.item_column,
        pair.rating_column,
        pair.time_column,
        pair.scale,
        has_text_ids=True,
        unlisted=f"is not in the {pair.id_column} column of {items_file.path.name}; name the "
        "column that the ratings refer to, or add the item",
    )


@contextmanager
def _open_tables(source: Path, items: Path) -> Iterator[tuple[BundledFile, BundledFile]]:
    if source.is_dir() or source.suffix.lower() == ".zip":
        with open_bundle(source) as members:
            yield _named(members, "ratings.csv", source), _named(members, items.name, source)
    else:
        yield _lone_file(source), _lone_file(items)


def _named(members: list[BundledFile], name: str, source: Path) -> BundledFile:
    found = [each for each in members if each.path.name.lower() == name.lower()]
    if len(found) != 1:
        how_many = "more than one" if found else "no"
        raise BadInputError(f"{source.name} has {how_many} {name}; give the two tables themselves.")
    return found[0]


def _lone_file(path: Path) -> BundledFile:
    return BundledFile(PurePosixPath(path.name), path.stat().st_size, lambda: path.open("rb"))


def _read_items(member: BundledFile, pair: TablePair) -> dict[str, ListedFilm]:
    described = (pair.year_column, pair.genres_column, pair.creator_column, pair.summary_column)
    columns = (pair.id_column, pair.title_column, *filter(None, described))
    items: dict[str, ListedFilm] = {}
    for row in read_rows(member.read(), member.path.name, columns):
        item = _item(row, pair)
        if items.setdefault(item.source_id, item) != item:
            taken = f"{pair.id_column} {item.source_id} is already another {pair.noun}'s"
            raise row.error(f"{taken}; give each its own")
    return items


def _item(row: Row, pair: TablePair) -> ListedFilm:
    def text(column: str | None) -> str:
        return " ".join(row.text(column).split()) if column else ""

    own_id = row.required(pair.id_column, parse_id)
    title = row.required(pair.title_column, _parse_title)
    year = row.optional(pair.year_column, _parse_year) if pair.year_column else None
    return ListedFilm(
        source_id=own_id,
        title=title.title,
        year=year or title.year,
        genres=parse_genres(re.sub("[;,]", "|", text(pair.genres_column))),
        other_titles=title.other_titles,
        own_id=own_id,
        creators=_split_names(text(pair.creator_column)),
        summary=text(pair.summary_column) or None,
    )


def _parse_title(text: str) -> Title:
    """Only a title that ends in its year is taken to be written as MovieLens writes them."""
    title = parse_title(text)
    return title if title.year else Title(" ".join(text.split()), None)


def _parse_year(text: str) -> int | None:
    """From "2008", "2008.0" or a date. Year 0 and those before it count as unknown."""
    if not (found := _YEAR.fullmatch(text)):
        raise ValueError("is not a year, or a date with a year of four digits")
    return max(int(found["year"] or found["dated"]), 0) or None


def _split_names(text: str) -> tuple[str, ...]:
    """Commas part whole names, but "Tolkien, J. R. R." is one person."""
    names = re.split("[;|]", text)
    if len(names) == 1 and (text.count(",") > 1 or " " in text.partition(",")[0]):
        names = re.split(r",(?! ?[JS]r\b)", text)
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))
