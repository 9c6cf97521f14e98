"""How a fresh site, with no network, serves today's viewers and those of the starter's own time.

    python -m benchmarks.today WORK          beside a released commit, through the API
    python -m benchmarks.today WORK --tune   prints the weights for ranking/today.py

Five of a person's ratings are revealed, and any film that the site lacks is dropped.
"""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import data, people
from benchmarks.sites import Browser, table
from benchmarks.versions import Version, Workspace, argument_parser, pause_jobs
from ratefive.domain.films import OutsideId
from ratefive.formats.movielens import read_data_set
from ratefive.services.catalogue.films import films_having
from ratefive.services.jobs.preparing import prepare
from ratefive.services.site import open_site
from ratefive.services.training.snapshots import model_in_service
from ratefive.settings import Settings
from ratefive_models.data import DUD_STARS, LOVED_STARS, History, Rows
from ratefive_models.evaluation import five_ratings, holdout
from ratefive_models.evaluation.five_ratings import PICKS, REVEALED, Trial
from ratefive_models.features import STARTING_WEIGHTS
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking import today
from ratefive_models.ranking.training import fit_choices, make_example

STARTERS_LAST_YEAR = 2016
# Taken off the fitted weights, as training does for any data set: for fewer duds, and for lists
# that follow the person more than the chart.
TURNS = {"dud_chance": 1.0, "seen": 0.15}


@dataclass(frozen=True)
class Viewers:
    name: str
    imdb_ids: list[str | None]  # for each of their films
    trials: list[Trial]
    chart: float  # loved picks from the films that their peers like most
    steering: dict[str, int]


def imdb_ids(name: str) -> list[str | None]:
    return [film.imdb_id for film in read_data_set(data.archive(name)).films]


def viewers() -> Iterator[Viewers]:
    recent = data.recent()
    trials = people.draws(recent, people.tested(recent, 0)[0], seed=0)[REVEALED]
    chart = five_ratings.most_liked(holdout.without(recent.ratings, people.folds(recent)[0]))
    yield Viewers("Today's", imdb_ids("recent"), trials, _loved(chart, trials), {})

    small = data.latest_small()
    everyone = np.setdiff1d(np.arange(small.ratings.person_count), people.ALSO_IN_THE_STARTER)
    trials = five_ratings.draw_trials(
        small.ratings, np.repeat(everyone, 3), REVEALED, np.random.default_rng(0)
    )
    chart = _loved(five_ratings.most_liked(small.ratings), trials)
    yield Viewers(
        "The starter's time", imdb_ids("small"), trials, chart, {"year_to": STARTERS_LAST_YEAR}
    )


def _loved(picker: five_ratings.Picker, trials: list[Trial]) -> float:
    return five_ratings.summarise([five_ratings.judge(picker, each) for each in trials]).loved


def served(version: Version, home: Path, groups: list[Viewers]) -> Iterator[tuple[object, ...]]:
    version.run(home, "prepare")
    with closing(sqlite3.connect(home / "ratefive.db")) as database:
        known = {each for (each,) in database.execute("SELECT imdb_id FROM movies") if each}
    with version.serving(home) as server:
        client = Browser(server)
        # The test rewards films that the person has seen, so these must be left in.
        options = {"new_to_me": False} if '"new_to_me"' in client.get("/openapi.json").text else {}
        for group in groups:
            given, picked, stars = 0, set(), []
            for trial in group.trials:
                if not len(stars) % 100:
                    pause_jobs(server)
                revealed, hidden = (
                    _by_id(group.imdb_ids, own) for own in (trial.revealed, trial.hidden)
                )
                ratings = [{"imdb_id": i, "stars": s} for i, s in revealed.items() if i in known]
                body = {"ratings": ratings, **group.steering, **options}
                films = [p["film"] for p in client.post_json("/api/v1/picks", body).json()["picks"]]
                given += len(ratings)
                picked |= {film["id"] for film in films}
                stars += [hidden.get(film["imdb_id"], np.nan) for film in films]
            loved, duds = (
                PICKS * np.mean(m)
                for m in (np.array(stars) >= LOVED_STARS, np.array(stars) <= DUD_STARS)
            )
            known_of_five = f"{given / len(group.trials):.2f}"
            yield (
                group.name,
                version.name,
                known_of_five,
                f"{loved:.2f}",
                f"{loved / group.chart:.3f}",
                f"{duds:.3f}",
                len(picked),
            )


def _by_id(ids: list[str | None], history: History) -> dict[str | None, float]:
    rated = zip(history.films.tolist(), history.stars.tolist(), strict=True)
    return {ids[film]: stars for film, stars in rated if ids[film]}


def on_the_starter(trial: Trial, rows: Rows) -> Trial:
    """`rows` has the starter's row for each of the trial's films, or -1."""

    def known(own: History) -> History:
        kept = rows[own.films] >= 0
        return History(rows[own.films][kept], own.stars[kept])

    return replace(trial, revealed=known(trial.revealed), hidden=known(trial.hidden))


def tune(
    recommender: Recommender, recent: data.DataSet, rows: Rows
) -> dict[str, tuple[float, ...]]:
    """A conditional logit, as in training, on the tuning people."""
    weights, fitted = np.zeros(len(STARTING_WEIGHTS), np.float32), []
    everything = np.ones(len(recommender.content.audience), np.bool_)
    for length in today.LENGTHS:
        tuning = np.tile(people.tuning_people(recent), 2 if length == REVEALED else 1)
        trials = five_ratings.draw_trials(recent.ratings, tuning, length, np.random.default_rng(0))
        examples = [
            make_example(on_the_starter(each, rows), recommender, everything) for each in trials
        ]
        loved = np.stack([each.stars for each in examples]) >= LOVED_STARS
        columns = np.stack([each.table for each in examples], axis=1)
        weights = fit_choices(columns, loved, fit_choices(columns, loved, weights))
        fitted.append(weights - [TURNS.get(name, 0) for name in STARTING_WEIGHTS])
    by_name = zip(STARTING_WEIGHTS, np.array(fitted).T.round(2).tolist(), strict=True)
    found = {name: tuple(own) for name, own in by_name if name != "today"}
    # Borrowed figures are never better than real ones, whatever the fit says.
    return found | {"borrowed": tuple(min(each, 0.0) for each in found["borrowed"])}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    work = Workspace(arguments.work, arguments.commit)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.tune:
            site = open_site(Settings(home=Path(scratch)))
            prepare(site, lambda *_: None)
            model, named = (
                model_in_service(site),
                [OutsideId("imdb_id", str(each)) for each in imdb_ids("recent")],
            )
            having = films_having(site, named)
            rows = model.rows_of(having.get(each, [0])[0] for each in named)
            print(tune(model.recommender, data.recent(), rows))
            return
        groups = list(viewers())
        rows = [
            row for each in work.versions for row in served(each, Path(scratch, each.name), groups)
        ]
    print(
        table(("Viewers", "Version", "Known of five", "Loved", "× chart", "Duds", "Variety"), *rows)
    )


if __name__ == "__main__":
    main()
