"""The data set, as charts. Nothing here comes from the site's visitors."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ratefive.domain.films import Film
from ratefive.domain.profiles import Attribute
from ratefive.domain.wording import stars_in_words
from ratefive.services.exploring.results import Exploration, Statistics, Totals
from ratefive.web.charts import (
    ACCENT,
    PLAIN,
    Chart,
    axis,
    bars,
    dots,
    heat_map,
    in_rows,
    labels,
    rounded,
)
from ratefive.web.templating.nouns import nouns

Key = TypeVar("Key")

POINTS_ON_THE_TAIL = 150
FEWEST_RATINGS, FEWEST_FILMS = 20, 3  # for a year or a genre to be shown, where any has as many
LONGEST_NAME = 24  # beside a chart, on a phone
MOST_GENRES = 12  # across a phone


def of_films(explored: Exploration, best: Sequence[Film]) -> list[Chart]:
    stats = explored.stats
    by_genre = [_genre_counts(stats), _genre_stars(stats)] if stats.by_genre else []
    by_year = [_years(stats)] if stats.by_year else []
    top = [_best(explored, best)] if best else []
    return [_stars(stats), _long_tail(stats), *by_genre, *by_year, *top]


def of_people(stats: Statistics) -> list[Chart]:
    genres = list(stats.by_genre)[:MOST_GENRES]
    known = [group for group, own in stats.genre_biases.items() if own.keys() & genres]
    found = ((attribute, attribute.values_in(known)) for attribute in Attribute)
    return [_genre_biases(stats, genres, each, values) for each, values in found if values]


def _stars(stats: Statistics) -> Chart:
    counts = stats.star_counts
    total, commonest = sum(counts.values()), max(counts, key=counts.__getitem__)
    mean = sum(stars * count for stars, count in counts.items()) / total
    hover = "%{x} stars: %{y:,}<extra></extra>"
    return Chart(
        "The spread of stars",
        f"{counts[commonest] / total:.0%} of ratings are {stars_in_words(commonest)}, "
        f"and the average is {mean:.1f}.",
        [{"type": "bar", "x": list(counts), "y": list(counts.values()), "hovertemplate": hover}],
        {"xaxis": axis("Stars", dtick=1), "yaxis": axis("Ratings")},
    )


def _long_tail(stats: Statistics) -> Chart:
    audience = np.sort(stats.audience)[::-1]
    half = int(np.searchsorted(np.cumsum(audience), audience.sum() / 2)) + 1
    places = np.unique(np.geomspace(1, len(audience), POINTS_ON_THE_TAIL).round().astype(int))
    tail = {
        "mode": "lines",
        "fill": "tozeroy",
        "x": places.tolist(),
        "y": audience[places - 1].tolist(),
        "hovertemplate": "No. %{x:,}: %{y:,} ratings<extra></extra>",
    }
    return Chart(
        "The long tail",
        f"Half of all ratings go to just {half:,} of the {len(audience):,} {nouns()}.",
        [tail],
        {"xaxis": axis(f"{nouns().capitalize()}, the most rated first"), "yaxis": axis("Ratings")},
    )


def _genre_counts(stats: Statistics) -> Chart:
    counts = {name: totals.films for name, totals in stats.by_genre.items()}
    names = sorted(counts, key=lambda name: -counts[name])
    share = counts[names[0]] / len(stats.audience)
    return Chart(
        "Genres, by count",
        f"{names[0]} is the commonest, with {share:.0%} of the {nouns()}.",
        [bars(names, (counts[name] for name in names))],
        in_rows(len(names), xaxis=axis(nouns().capitalize())),
    )


def _genre_stars(stats: Statistics) -> Chart:
    stars = {name: totals.stars for name, totals in _well_rated(stats.by_genre).items()}
    names = sorted(stars, key=lambda name: -stars[name])
    return Chart(
        "Genres, by stars",
        _extremes(stars),
        [dots(names, rounded((stars[name] for name in names), 2))],
        in_rows(len(names), xaxis=axis("Average stars")),
    )


def _years(stats: Statistics) -> Chart:
    years = _well_rated(stats.by_year)
    line = {
        "mode": "lines+markers",
        "marker": {"size": 4},
        "x": list(years),
        "y": rounded((totals.stars for totals in years.values()), 2),
        "customdata": [totals.ratings for totals in years.values()],
        "hovertemplate": "%{x}: %{y} from %{customdata:,} ratings<extra></extra>",
    }
    return Chart(
        "Stars by year of release",
        _extremes({year: totals.stars for year, totals in years.items()}),
        [line],
        {"xaxis": axis("Year", tickformat="d"), "yaxis": axis("Average stars")},
    )


def _extremes(stars: dict[Key, float]) -> str:
    best, worst = max(stars, key=stars.__getitem__), min(stars, key=stars.__getitem__)
    if (most := f"{stars[best]:.1f}") == (fewest := f"{stars[worst]:.1f}"):
        return f"All get about {most} stars."
    return f"{best} gets the most stars ({most}), and {worst} the fewest ({fewest})."


def _well_rated(by_key: dict[Key, Totals]) -> dict[Key, Totals]:
    enough = {
        key: each
        for key, each in by_key.items()
        if each.ratings >= FEWEST_RATINGS and each.films >= FEWEST_FILMS
    }
    return enough or by_key


def _best(explored: Exploration, films: Sequence[Film]) -> Chart:
    stats, rows = explored.stats, explored.known_rows(film.id for film in films)
    names = [f"{place}. {_short(film.title)}" for place, film in enumerate(films, start=1)]
    details = {
        "text": labels(film.title for film in films),
        "customdata": stats.audience[rows].tolist(),
        "hovertemplate": "%{text}<br>%{x} from %{customdata:,} ratings<extra></extra>",
    }
    plain = {"name": "Plain average", "marker": {"size": 9, "color": PLAIN, "symbol": "diamond"}}
    damped = {"name": "Fair average", "marker": {"size": 12, "color": ACCENT}}
    return Chart(
        f"The best {nouns()}",
        f"{films[0].title} leads. The fair average adds {stats.prior:,} average ratings "
        "to each title, so that a few fans can’t lift it to the top.",
        [
            dots(names, rounded(stats.means[rows], 2), **plain, **details),
            dots(names, rounded(stats.damped_means[rows], 2), **damped, **details),
        ],
        in_rows(len(films) + 1, xaxis=axis("Stars")),
    )


def _short(title: str) -> str:
    return title if len(title) <= LONGEST_NAME else f"{title[: LONGEST_NAME - 1].rstrip()}…"


def _genre_biases(
    stats: Statistics, genres: list[str], attribute: Attribute, values: list[str]
) -> Chart:
    by_value = {value: stats.genre_biases[attribute.group(value)] for value in values}
    cells = [[own.get(genre) for genre in genres] for own in by_value.values()]
    bias, value, genre = max(
        (
            (bias, value, genre)
            for value, row in zip(values, cells, strict=True)
            for genre, bias in zip(genres, row, strict=True)
            if bias is not None
        ),
        key=lambda cell: abs(cell[0]),
    )
    return Chart(
        f"Genres by {attribute}",
        f"Colour shows stars above or below what you’d expect. “{value.capitalize()}” stands out "
        f"most, giving {genre} {abs(bias):.2f} stars {'more' if bias > 0 else 'fewer'}.",
        [heat_map(values, genres, cells)],
        in_rows(len(values) + 2, xaxis={"type": "category", "dtick": 1, "tickangle": -90}),
    )
