"""An invented catalogue whose films are for various ages."""

import numpy as np

from ratefive.domain.films import Facts, Source
from ratefive.services.datasets.loading import load
from ratefive.services.training.trainer import train
from ratefive.store import films as stored_films
from tests.support.data_sets import film_id, quietly, write_data_set

AGE = 8
# By a film's number, in turn. Only "Sunny" films suit AGE, so a title anywhere gives a film away.
KINDS = (("Sunny", 0), ("Grim", 9), ("Sunny", AGE), ("Grim", 17), ("Grim", None))
FILMS = range(1, 101)
GRIM = [n for n in FILMS if KINDS[n % 5][0] == "Grim"]
TMDB = 700_000


def fill(site, folder):
    random = np.random.default_rng(0)
    genres = ("Comedy", "Drama", "Horror", "Western")
    films = [(n, f"{KINDS[n % 5][0]} Reel{n}x ({1980 + n % 20})", genres[n // 26]) for n in FILMS]
    ratings = [
        (person, n, 5 if (person % 2 == 0) == (n <= 50) else 3)
        for person in range(1, 61)
        for n in FILMS
        if random.random() < 0.7
    ]
    links = [(n, 9_000_000 + n, TMDB + n) for n in FILMS]
    load(site, write_data_set(folder, films, ratings, links), quietly)
    facts = {
        film_id(site, n): Facts(
            min_age=KINDS[n % 5][1],
            directors=("Ida Marsh" if n <= 50 else "Otto Fenn",),
            premise=f"A {'lighthouse keeper' if n <= 50 else 'ferry pilot'} finds a map.",
            moods={"funny": 1 + n % 3, "dark": 1 + n % 2},
        )
        for n in FILMS
    }
    with site.database.writing() as connection:
        stored_films.put_facts(connection, Source.LABELS, facts)
    train(site, {}, quietly)
