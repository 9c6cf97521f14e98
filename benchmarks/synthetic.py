"""Writes a synthetic data set in the shape and file format of ML-32M, or of a smaller release.

    python -m benchmarks.synthetic 32m FOLDER

Both sides have long tails. Each person has one of some planted tastes, which sways both what they
watch and how they rate it. Titles are invented, from words as unevenly common as real ones.
"""

import csv
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Shape:
    ratings: int
    people: int
    films: int
    tags: int


SHAPES = {
    "1m": Shape(1_000_000, 6_300, 4_000, 60_000),
    "10m": Shape(10_000_000, 63_000, 27_000, 625_000),
    "32m": Shape(32_000_000, 201_000, 87_600, 2_000_000),
}
GENRES = (  # noqa: SIM905
    "Drama Comedy Thriller Romance Action Documentary Horror Crime Adventure Sci-Fi Animation "
    "Children Mystery Fantasy War Western Musical Film-Noir"
).split()
TASTES, SIDES_OF_TASTE = 60, 12
FEWEST_RATINGS = 20
VOCABULARY = 45_000
FIRST_IMDB_ID, FIRST_TMDB_ID = 90_000_000, 9_000_000  # beyond those of real films

Random = np.random.Generator


def write(shape: Shape, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(shape.films, SIDES_OF_TASTE))
    fame = 1 / (1 + np.arange(shape.films) / (shape.films / 150)) ** 2.3
    words = invent_words(random)
    ids = range(1, shape.films + 1)
    films = zip(ids, titles(random, words, shape.films), genres(random, vectors), strict=True)
    write_table(folder / "movies.csv", ("movieId", "title", "genres"), films)
    links = ((film, FIRST_IMDB_ID + film, FIRST_TMDB_ID + film) for film in ids)
    write_table(folder / "links.csv", ("movieId", "imdbId", "tmdbId"), links)
    tags = zip(
        random.integers(1, shape.people + 1, shape.tags).tolist(),
        (1 + random.choice(shape.films, shape.tags, p=fame**0.6 / np.sum(fame**0.6))).tolist(),
        common_words(random, words, shape.tags),
        random.integers(10**9, 17 * 10**8, shape.tags).tolist(),
        strict=True,
    )
    write_table(folder / "tags.csv", ("userId", "movieId", "tag", "timestamp"), tags)
    write_ratings(folder / "ratings.csv", random, shape, vectors, fame)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def invent_words(random: Random) -> list[str]:
    syllables = [a + b + c for a in "bcdfghlmnprstvw" for b in "aeiou" for c in ("", "n", "r", "l")]
    counts = random.integers(2, 4, VOCABULARY)
    return ["".join(syllables[s] for s in random.integers(len(syllables), size=n)) for n in counts]


def common_words(random: Random, words: list[str], count: int) -> list[str]:
    chances = 1 / (10 + np.arange(len(words)))
    return [words[word] for word in random.choice(len(words), count, p=chances / chances.sum())]


def titles(random: Random, words: list[str], count: int) -> list[str]:
    lengths = random.integers(1, 5, count)
    drawn = iter(common_words(random, words, int(lengths.sum())))
    years = (2023 - random.exponential(22, count).astype(int)).clip(1900)
    articles = random.choice(["", ", The"], count, p=[0.8, 0.2])
    return [
        f"{' '.join(next(drawn) for _ in range(length)).title()}{article} ({year})"
        for length, article, year in zip(lengths, articles, years, strict=True)
    ]


def genres(random: Random, vectors: NDArray[np.float64]) -> list[str]:
    fits = vectors @ random.normal(size=(SIDES_OF_TASTE, len(GENRES))) - 0.4 * np.arange(
        len(GENRES)
    )
    counts = random.integers(1, 4, len(vectors))
    return [
        "|".join(GENRES[genre] for genre in own[:count])
        for own, count in zip(np.argsort(-fits, axis=1), counts, strict=True)
    ]


def history_lengths(random: Random, shape: Shape) -> NDArray[np.int64]:
    extra = random.lognormal(0, 1.35, shape.people)
    extra *= (shape.ratings - FEWEST_RATINGS * shape.people) / extra.sum()
    return np.minimum(FEWEST_RATINGS + np.rint(extra).astype(np.int64), shape.films // 2)


def write_ratings(
    path: Path,
    random: Random,
    shape: Shape,
    vectors: NDArray[np.float64],
    fame: NDArray[np.float64],
) -> None:
    tastes = random.normal(size=(TASTES, SIDES_OF_TASTE)) / SIDES_OF_TASTE**0.5
    chances = np.cumsum(fame * np.exp(0.9 * tastes @ vectors.T), axis=1)
    quality = 3.1 + 0.3 * fame**0.2 + random.normal(0, 0.4, shape.films)
    half_stars = [f"{step / 2:.1f}" for step in range(11)]
    with path.open("w") as file:
        file.write("userId,movieId,rating,timestamp\n")
        for person, length in enumerate(history_lengths(random, shape), start=1):
            taste = random.integers(TASTES)
            films = draw_films(random, chances[taste], length)
            own = 0.3 * tastes[taste] + random.normal(0, 0.08, SIDES_OF_TASTE)
            noise = random.normal(random.normal(0, 0.4), 0.7, length)
            steps = np.rint(2 * (quality[films] + vectors[films] @ own + noise)).clip(1, 10)
            start = int(random.integers(10**9, 17 * 10**8))
            rows = zip(films.tolist(), steps.astype(int).tolist(), strict=True)
            file.writelines(f"{person},{f + 1},{half_stars[s]},{start + f}\n" for f, s in rows)


def draw_films(random: Random, cumulative: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Without repeats, in order of id."""
    if count > len(cumulative) // 40:  # redrawing would be slower than a race between all films
        times = random.exponential(size=len(cumulative)) / np.diff(cumulative, prepend=0)
        return np.sort(np.argpartition(times, count)[:count])
    films = np.empty(0, np.intp)
    while missing := count - len(films):
        drawn = np.searchsorted(cumulative, random.random(missing) * cumulative[-1])
        films = np.union1d(films, drawn)
    return films


if __name__ == "__main__":
    write(SHAPES[sys.argv[1]], Path(sys.argv[2]))
