"""How well the model-labelled films agree with public tables: python -m benchmarks.labels [FOLDER]

The method is in app/ratefive/starter/README.md. The tables only judge: no value of theirs may be
copied into a label.
"""

import argparse
import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rapidfuzz import fuzz
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.data import data_folder
from ratefive.domain.title_keys import name_key, respelt, words
from ratefive.starter.labels import LABELS_FOLDER, FilmLabel, read_labels

Row = dict[str, str]

RECENT_YEARS = range(2017, 2025)
WELL_KNOWN_VOTES = 40_000
RUNTIME_TOLERANCE = 5  # minutes
CERTIFICATE_AGES = {"G": 0, "PG": 8, "PG-13": 13, "R": 17, "NC-17": 18}
LEAST_LIKENESS = 85  # of 100: lets "Kore-eda" be "Koreeda"
PREMISES_AT_ONCE = 250  # each takes a row of scores for all the openings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=LABELS_FOLDER)
    labels = read_labels(parser.parse_args().folder)
    print(f"{len(labels):,} films, of which {sum(film.added for film in labels):,} are added\n")
    print("| Measure | Share | Films |\n|-|-|-|")
    _report_facts(labels)
    ranks = [rank for _, rank in premise_ranks(labels)]
    _report("Premise finds its film first", (rank == 1 for rank in ranks))
    _report("Premise finds its film in the first five", (rank <= 5 for rank in ranks))
    ages = certified_ages(labels)
    _report("Age below the certificate", (film.min_age < age for film, age in ages))
    _report("Age above the certificate", (film.min_age > age for film, age in ages))


def _report_facts(labels: list[FilmLabel]) -> None:
    imdb = {row["tconst"]: row for row in table("imdb-2026-03") if row["startYear"]}
    right = {film.imdb_id: film for film in labels if has_right_id(film, imdb)}
    wanted = (
        imdb_id
        for imdb_id, row in imdb.items()
        if int(row["startYear"]) in RECENT_YEARS and int(row["numVotes"]) >= WELL_KNOWN_VOTES
    )
    _report("Well-known recent films, with the right id", (each in right for each in wanted))
    _report(
        "Year agrees", (film.year == int(imdb[key]["startYear"]) for key, film in right.items())
    )
    pairs = [(right[row["imdb_id"]], row) for row in table("facts") if row["imdb_id"] in right]
    _report("Runtime agrees", (runtime_agrees(*pair) for pair in pairs))
    _report("Director agrees", (director_agrees(*pair) for pair in pairs))
    _report("Runtime is filled", (bool(film.runtime) for film in labels))
    _report("Director is filled", (bool(film.directors) for film in labels))


def _report(measure: str, verdicts: Iterable[bool | None]) -> None:
    judged = [verdict for verdict in verdicts if verdict is not None]
    share = f"{sum(judged) / len(judged):.1%}" if judged else ""
    print(f"| {measure} | {share} | {sum(judged):,} of {len(judged):,} |")


def table(name: str) -> Iterator[Row]:
    with gzip.open(data_folder() / "films" / f"{name}.csv.gz", "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file)


def has_right_id(film: FilmLabel, imdb: dict[str, Row]) -> bool:
    """A starter film's id is MovieLens's own. An added film's was remembered, so may be wrong."""
    if (row := imdb.get(film.imdb_id)) is None:
        return False
    return not film.added or (
        abs(int(row["startYear"]) - film.year) <= 1
        and any(_alike(title, row["primaryTitle"]) for title in (film.title, *film.other_titles))
    )


def runtime_agrees(film: FilmLabel, row: Row) -> bool | None:
    if not (film.runtime and row["runtime"]):
        return None
    return abs(float(row["runtime"]) - film.runtime) <= RUNTIME_TOLERANCE


def director_agrees(film: FilmLabel, row: Row) -> bool | None:
    if not (film.directors and row["director"]):
        return None
    listed = re.split("[,;|]", row["director"])
    return any(_alike(ours, theirs) for ours in film.directors for theirs in listed)


def _alike(one: str, other: str) -> bool:
    return fuzz.token_set_ratio(" ".join(words(one)), " ".join(words(other))) >= LEAST_LIKENESS


def certified_ages(labels: list[FilmLabel]) -> list[tuple[FilmLabel, int]]:
    """Each film that has an age, with the age of its US certificate."""
    rows = [row for row in table("certificates") if row["certificate"] in CERTIFICATE_AGES]
    return [
        (film, CERTIFICATE_AGES[rows[place]["certificate"]])
        for film, place in _find(labels, rows)
        if film.min_age is not None
    ]


def premise_ranks(labels: list[FilmLabel]) -> list[tuple[FilmLabel, int]]:
    """Where each film's own opening comes when its premise is the query. Ties count against it."""
    with gzip.open(data_folder() / "films" / "wikipedia-openings.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, strip_accents="unicode")
    openings = tfidf.fit_transform(_without(row["title"], row["extract"]) for row in rows).T.tocsr()
    found = [(film, place) for film, place in _find(labels, rows) if film.premise]
    premises = tfidf.transform(_without(film.title, film.premise) for film, _ in found)
    ranks = []
    for start in range(0, len(found), PREMISES_AT_ONCE):
        batch = slice(start, start + PREMISES_AT_ONCE)
        all_scores = (premises[batch] @ openings).toarray()
        for (film, place), scores in zip(found[batch], all_scores, strict=True):
            ranks.append((film, int((scores >= scores[place]).sum())))
    return ranks


def _without(title: str, text: str) -> str:
    hidden = set(re.findall(r"\w+", title.casefold()))
    return " ".join(word for word in re.findall(r"\w+", text.casefold()) if word not in hidden)


def _find(labels: list[FilmLabel], rows: list[Row]) -> Iterator[tuple[FilmLabel, int]]:
    """For tables without ids: the films that have just one row of their title and year."""
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[name_key(respelt(row["title"])), int(row["year"])].append(place)
    for film in labels:
        if len(found := places[name_key(respelt(film.title)), film.year]) == 1:
            yield film, found[0]


if __name__ == "__main__":
    main()
