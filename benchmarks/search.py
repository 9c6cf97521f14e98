"""How well search finds half-remembered plots, and how long it takes in a large catalogue.

python -m benchmarks.search [tuning | test | short | speed]
"""

import random
import sys
import tempfile
import time
import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks import data
from ratefive.services.catalogue import search
from ratefive.services.catalogue.title_index import TitleIndex
from ratefive.services.jobs.preparing import prepare
from ratefive.services.site import Site, open_site
from ratefive.services.training.model import Model
from ratefive.settings import Settings
from ratefive.store.catalogue import NamedFilm
from ratefive_models.content.facets import Facets
from ratefive_models.content.grades import find_grades
from ratefive_models.content.moods import Moods
from ratefive_models.content.search_index import SearchIndex

PLOTS = tomllib.loads(Path(__file__).with_name("plots.toml").read_text(encoding="utf-8"))
ML_32M_FILMS = 87_000
OTHER_SEARCHES = {
    "names": ["Tom Hanks", "tarantino", "meryl streap", "tom hanks comedy", "scarlett joh"],
    "moods": ["feel good", "slow melancholic sci-fi", "something cosy", "90s horror not gory"],
    "titles": ["t", "the", "matrix", "shawshenk redemtion", "psycho 1998", "lord of the rings"],
    "200 characters": [" ".join(PLOTS["test"].values())[n * 200 :][:200] for n in range(8)],
}


def plots_found(site: Site, plots: dict[str, str]) -> None:
    places = []
    for meant, typed in plots.items():
        found = search.find(site, typed, 20)
        titles = [f"{film.title} ({film.year})" for film in found.films]
        places.append(titles.index(meant) + 1 if meant in titles else np.inf)
        if places[-1] > 5 or not found.close:
            print(f"{meant}: place {places[-1]}, close: {found.close}, for “{typed}”")
    for first in (1, 5, 20):
        print(f"Among the first {first}: {sum(each <= first for each in places)} of {len(plots)}")


def speed() -> None:
    """The described films of the starter are repeated, each time with other names and titles."""
    starter, chance = data.starter(), random.Random(0)
    described = [film for film in starter.films if film.summary]
    title_words = [word for film in starter.films for word in film.title.split()]
    films = list(starter.films)
    while len(films) < ML_32M_FILMS:
        film, other = chance.sample(described, 2)
        films.append(
            replace(
                film,
                title=" ".join(chance.sample(title_words, chance.randint(1, 4))),
                summary=f"{film.summary} {other.summary}",
                cast=tuple(f"{name}{chance.randrange(12)}" for name in film.cast),
            )
        )
    audience = np.resize(starter.ratings.audience(), len(films))
    grades, ids = find_grades(films, audience), np.arange(1, len(films) + 1, dtype=np.int32)
    started = time.process_time()
    SearchIndex.of(starter.films, grades.renown()[: len(starter.films)])
    print(f"Indexed the starter in {time.process_time() - started:.1f} s")
    started = time.process_time()
    index = SearchIndex.of(films, grades.renown())
    print(f"Indexed {len(films):,} films and {len(index.credits.keys):,} people", end=" ")
    print(f"in {time.process_time() - started:.1f} s")
    recommender = SimpleNamespace(content=SimpleNamespace(grades=grades))  # all that search reads
    model = Model(ids, recommender, ids > 0, Facets.of(films, Moods.labelled(films)), index)
    named = [NamedFilm(n, f.title, f.year, None, None, ()) for n, f in enumerate(films, start=1)]
    titles = TitleIndex(named, dict(enumerate(audience.tolist(), start=1)))
    for kind, texts in {"plots": PLOTS["test"].values(), **OTHER_SEARCHES}.items():
        taken = []
        for text in texts:
            started = time.process_time()
            search.rank(model, titles, text, 20, age=13)
            taken.append(1000 * (time.process_time() - started))
        print(f"{kind}: median {np.median(taken):.1f} ms, slowest {max(taken):.1f} ms")


def main(part: str = "test") -> None:
    if part == "speed":
        speed()
        return
    with tempfile.TemporaryDirectory() as home:
        site = open_site(Settings(home=Path(home)))
        prepare(site, lambda stage, share: None)
        plots_found(site, PLOTS[part])
        site.database.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
