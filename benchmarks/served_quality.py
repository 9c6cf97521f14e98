"""The five-rating test through a version's own commands and API, for `beside_release`.

Each version trains without the held-out people, and its API picks for the same draws. For the RMSE,
`ratefive load` then brings in what those people reveal, with no retrain, and `ratefive predict`
gives their hidden ratings: from a draw's five, and from four fifths of all that they rated.
"""

import hashlib
import io
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd

from benchmarks import data, people
from benchmarks.sites import Browser, table
from benchmarks.versions import Version, Workspace, making, pause_jobs
from ratefive_models.data import History, Rows
from ratefive_models.evaluation import five_ratings, holdout
from ratefive_models.evaluation.five_ratings import Judgement, Trial

# Folds, and lists for each person. Enough to tell a change of 0.01 in the ratio to the chart.
EFFORT = {"small": (5, 5), "1m": (1, 5), "recent": (1, 1)}
ERRORS_IN_95 = 1.96
COLUMNS = "Data set", "Version", "Loved", "× chart", "Change", "Duds", "Variety"
RMSE_COLUMNS = "RMSE from five", "RMSE from four fifths"


@dataclass(frozen=True)
class Fold:
    data_set: data.DataSet
    archive: Path
    held_out: Rows
    for_picks: list[Trial]
    for_stars: list[Trial]  # two for each person: five ratings revealed, then four fifths

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.held_out.tobytes())
        for trial in self.for_picks + self.for_stars:
            digest.update(trial.revealed.films.tobytes())
        return digest.hexdigest()[:12]


def draw_folds(name: str) -> Iterator[Fold]:
    data_set, (fold_count, lists_each) = data.BY_NAME[name](), EFFORT[name]
    ratings, rng = data_set.ratings, np.random.default_rng(0)
    for number, held_out in enumerate(people.folds(data_set)[:fold_count]):
        tested = people.tested(data_set, number)[0]
        for_picks = five_ratings.draw_trials(ratings, np.repeat(tested, lists_each), 5, rng)
        for_stars = []
        for trial in for_picks[::lists_each]:
            count = ratings.lengths()[trial.person]
            revealed = min(count * 4 // 5, count - five_ratings.PICKS)
            for_stars += [trial, *five_ratings.draw_trials(ratings, [trial.person], revealed, rng)]
        yield Fold(data_set, data.archive(name), held_out, for_picks, for_stars)


def write_data_set(fold: Fold, histories: dict[str, History], folder: Path) -> Path:
    """The archive's own files, with these people's ratings in place of its own."""
    with ZipFile(fold.archive) as archive:
        archive.extractall(folder)
    (file,) = folder.glob("*/ratings.*")
    header, separator = ("userId,movieId,rating,timestamp\n", ",")
    if file.suffix == ".dat":
        header, separator = "", "::"
    with file.open("w") as output:
        output.write(header)
        for person, own in histories.items():
            rated = zip(fold.data_set.film_ids[own.films].tolist(), own.stars.tolist(), strict=True)
            output.writelines(
                f"{person}{separator}{film}{separator}{stars:g}{separator}0\n"
                for film, stars in rated
            )
    return file.parent


def picks(version: Version, home: Path, fold: Fold) -> list[list[int]]:
    row_of = {film_id: row for row, film_id in enumerate(fold.data_set.film_ids.tolist())}
    lists = []
    with version.serving(home) as server:
        client = Browser(server)
        # The test rewards films that the person has seen, so these must be left in.
        knows_new_to_me = '"new_to_me"' in client.get("/openapi.json").text
        options = {"new_to_me": False} if knows_new_to_me else {}
        for number, trial in enumerate(fold.for_picks):
            if number % 20 == 0:
                pause_jobs(server)
            ratings = fold.data_set.as_api_ratings(trial.revealed.films, trial.revealed.stars)
            answer = client.post_json("/api/v1/picks", {"ratings": ratings, **options})
            answer.raise_for_status()
            lists.append([row_of[pick["film"]["movielens_id"]] for pick in answer.json()["picks"]])
    return lists


def squared_errors(version: Version, home: Path, fold: Fold) -> list[float]:
    """Their sum for each of the fold's trials for stars."""
    first_id = 1_000_000  # beyond the data set's people, so that nobody inherits a profile
    trials = dict(enumerate(fold.for_stars, first_id))
    revealed = {str(person): trial.revealed for person, trial in trials.items()}
    version.run(home, "load", write_data_set(fold, revealed, home.with_name("revealed")))
    hidden = [trial.hidden for trial in trials.values()]
    pairs = pd.DataFrame(
        {
            "userId": np.repeat(list(trials), [len(own.films) for own in hidden]),
            "movieId": fold.data_set.film_ids[np.concatenate([own.films for own in hidden])],
        }
    )
    pairs.to_csv(file := home.with_name("pairs.csv"), index=False)
    predicted = pd.read_csv(io.StringIO(version.run(home, "predict", file)))
    errors = predicted["rating"] - np.concatenate([own.stars for own in hidden])
    return np.square(errors).groupby(predicted["userId"]).sum().tolist()


def answers(version: Version, fold: Fold) -> dict[str, list]:
    ratings, ids = fold.data_set.ratings, fold.data_set.person_ids
    others = np.setdiff1d(np.arange(ratings.person_count), fold.held_out)
    with tempfile.TemporaryDirectory() as scratch:
        home, histories = Path(scratch, "home"), {ids[p]: ratings.history(p) for p in others}
        version.run(home, "load", "--train", write_data_set(fold, histories, Path(scratch, "rest")))
        return {"picks": picks(version, home, fold), "errors": squared_errors(version, home, fold)}


def kept_answers(work: Workspace, fold: Fold) -> dict[str, list]:
    """The release's, which are the same whenever the draws are."""
    file = work.folder / f"{work.release.name}-{fold.data_set.name}-{fold.fingerprint()}.json"
    if not file.exists():
        with making(file) as new:
            new.write_text(json.dumps(answers(work.release, fold)))
    return json.loads(file.read_text())


def outcomes_of(folds: list[Fold], answered: list[dict[str, list]]) -> list[Judgement]:
    return [
        five_ratings.judge(lambda _, films=films: np.array(films, np.int32), trial)
        for fold, own in zip(folds, answered, strict=True)
        for trial, films in zip(fold.for_picks, own["picks"], strict=True)
    ]


def rmse_of(folds: list[Fold], answered: list[dict[str, list]]) -> np.ndarray:
    """From five ratings, and from four fifths."""
    sums = np.concatenate([own["errors"] for own in answered])
    counts = [len(trial.hidden.films) for fold in folds for trial in fold.for_stars]
    return np.sqrt(sums.reshape(-1, 2).sum(axis=0) / np.reshape(counts, (-1, 2)).sum(axis=0))


def loved_from_chart(folds: list[Fold]) -> float:
    outcomes = []
    for fold in folds:
        chart = five_ratings.most_liked(holdout.without(fold.data_set.ratings, fold.held_out))
        outcomes += [five_ratings.judge(chart, trial) for trial in fold.for_picks]
    return five_ratings.summarise(outcomes).loved


def rows(work: Workspace, name: str) -> Iterator[tuple[object, ...]]:
    folds = list(draw_folds(name))
    chart, released = loved_from_chart(folds), [kept_answers(work, fold) for fold in folds]
    before = outcomes_of(folds, released)
    for version in work.versions:
        answered = released if version is work.release else [answers(version, f) for f in folds]
        outcomes = outcomes_of(folds, answered)
        summary = five_ratings.summarise(outcomes)
        gains = [(new.loved - old.loved) / chart for new, old in zip(outcomes, before, strict=True)]
        margin = ERRORS_IN_95 * five_ratings.standard_error(outcomes, gains)
        yield (
            f"{folds[0].data_set.name}, {len(outcomes):,} lists",
            version.name,
            f"{summary.loved:.3f}",
            f"{summary.loved / chart:.3f}",
            "" if version is work.release else f"{np.mean(gains):+.3f} ± {margin:.3f}",
            f"{summary.duds:.3f}",
            summary.variety,
            *(f"{rmse:.4f}" for rmse in rmse_of(folds, answered)),
        )


def compare(work: Workspace, names: list[str]) -> str:
    return table(COLUMNS + RMSE_COLUMNS, *(row for name in names for row in rows(work, name)))
