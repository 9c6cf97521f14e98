"""Small personal files about the invented films of `data_sets`, and importing them."""

from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load
from ratefive.services.imports.importing import import_file
from ratefive.services.ratings import entries
from tests.support import data_sets


def letterboxd(*rows):
    """Each row is (date, title, year), followed by its stars in a file of ratings."""
    header = "Date,Name,Year,Letterboxd URI" + (",Rating" if len(rows[0]) == 4 else "")
    lines = (",".join(map(str, (*row[:3], "", *row[3:]))) for row in rows)
    return "\n".join((header, *lines)).encode()


def imdb(*rows):
    """Each row is (id, title, type, year, rating out of ten)."""
    lines = (",".join(map(str, row)) for row in rows)
    return "\n".join(("Const,Title,Title Type,Year,Your Rating", *lines)).encode()


def bring(site, visitor, data, name="ratings.csv"):
    return import_file(site, visitor, data, name, {}).record


def said(site, visitor):
    """The stars or the kind of entry that counts for each film, by "Title year"."""
    current = entries.answers(site, visitor)
    return {
        f"{film.title} {film.year}": current[film.id].stars or current[film.id].kind
        for film in films.films_by_id(site, current).values()
    }


def load_with(site, folder, *titles):
    """The two camps' films, with these as well. The first has the IMDb id tt9000031."""
    more = [(n, title, "Drama") for n, title in enumerate(titles, start=31)]
    listed = data_sets.plain_films(30) + more
    links = [(n, 9_000_000 + n, 700_000 + n) for n, _, _ in listed]
    data_sets.write_data_set(folder, listed, data_sets.two_camps(), links)
    load(site, folder, data_sets.quietly)
