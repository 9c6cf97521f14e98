"""A site with films that only a library knows, and members whose libraries hold some of them.

Everything that a server says of those films has a word of TRACES in it.
"""

from ratefive.domain.films import Facts, Film, Source, imdb_id_of, outside_ids
from ratefive.services.training.trainer import train
from ratefive.store import connections, site_values
from ratefive.store import films as stored_films
from ratefive.store.site_values import Name
from ratefive.store.tables import library_films, library_items, visitors
from tests.support import aged_films
from tests.support.accounts import sign_up
from tests.support.data_sets import quietly

PRIVATE = range(101, 113)  # their ids. The first six are about lighthouses, the rest about ferries
IMDB, TMDB = 8_800_000, 880_000
YEAR = 2071
TRACES = ("quixel", "zorbly", "vantrisk", "klingon", "homemovie", str(YEAR), "tt88001", "8801")


def private_film(number):
    is_lighthouse = number < 107
    genres = ("Comedy" if is_lighthouse else "Western", "Homemovie")
    ids = {"imdb_id": imdb_id_of(IMDB + number), "tmdb_id": TMDB + number}
    facts = Facts(
        summary=f"A {'lighthouse keeper' if is_lighthouse else 'ferry pilot'} finds a zorbly map.",
        directors=("Ida Marsh" if is_lighthouse else "Otto Fenn",),
        cast=("Una Vantrisk",),
        languages=("Klingon",),
        runtime=77,
        min_age=6,
    )
    return Film(number, f"Sunny Quixel Take{number}x", YEAR, genres, **ids, facts=facts)


def fill(site, folder):
    aged_films.fill(site, folder)
    films = list(map(private_film, PRIVATE))
    with site.database.writing() as connection:
        assert stored_films.next_id(connection) == PRIVATE[0]
        stored_films.add(connection, films, "film")
        stored_films.add_aliases(connection, [(i, f.id) for f in films for i in outside_ids(f)])
        stored_films.put_facts(connection, Source.LIBRARY, {f.id: f.facts for f in films})
        connection.execute(library_films.insert(), [{"movie_id": each} for each in PRIVATE])
        site_values.count_up(connection, Name.CATALOGUE_REVISION)
    train(site, {}, quietly)


def put(site, name, value):
    with site.database.writing() as connection:
        site_values.put(connection, name, value)


def newest_key(site):
    with site.database.reading() as connection:
        return connection.execute(visitors.select().order_by(-visitors.c.id)).first().key


def link(site, key, stand_in, film_ids, favourites=()):
    """As linking and a sync would. Returns the link's id."""
    account = stand_in.account_of(stand_in.add_user(f"user {len(stand_in.users)}"))
    with site.database.writing() as connection:
        connections.put_server(connection, stand_in.server)
        link_id = connections.add_link(connection, key, stand_in.service).id
        connections.put_account(connection, link_id, account)
    stock(site, link_id, stand_in, film_ids, favourites)
    return link_id


def stock(site, link_id, stand_in, film_ids, favourites=()):
    with site.database.writing() as connection:
        connection.execute(library_items.delete().filter_by(connection_id=link_id))
        for each in film_ids:
            item = {"item_id": str(stand_in.item_id(each)), "poster": f"tag{each}"}
            place = {"connection_id": link_id, "movie_id": each, "is_favourite": each in favourites}
            connection.execute(library_items.insert(), item | place)
        site_values.count_up(connection, Name.LIBRARY_REVISION)


def member_with(app, name, stand_in=None, film_ids=(), favourites=()):
    """A signed-in client, with its `key`, and its `link_id` if it has a library."""
    client, site = sign_up(app.test_client(), name), app.extensions["site"]
    client.key = newest_key(site)
    if stand_in:
        client.link_id = link(site, client.key, stand_in, film_ids, favourites)
    return client
