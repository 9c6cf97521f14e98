"""A visitor's taste, as charts."""

from collections import Counter
from collections.abc import Sequence

from ratefive.domain.entries import HALF_STARS
from ratefive.services.exploring.results import Statistics
from ratefive.services.exploring.taste import Category, TasteReport, loved_share
from ratefive.web.charts import ACCENT, FAINT, PLAIN, Chart, axis, dots, in_rows, labels, rounded
from ratefive.web.templating.nouns import noun, nouns, wording

MOST_CATEGORIES = 10
SAME_STARS = 0.1  # a smaller gap is no gap
IN_AGREEMENT = 0.5  # stars


def charts(taste: TasteReport, stats: Statistics) -> list[Chart]:
    categories = (
        ("Your genres", taste.genres()),
        ("Your decades", taste.decades()),
        (f"Your {wording().makers}", taste.directors()),
    )
    favourites = [
        _favourites(title, own[:MOST_CATEGORIES]) for title, own in categories if len(own) > 1
    ]
    compared = [_against_the_crowd(taste)] if taste.opinions else []
    return [*compared, _spread(taste, stats), *favourites]


def _verdict(taste: TasteReport) -> str:
    if abs(gap := taste.user_bias) < SAME_STARS:
        return f"You give about as many stars as other people give the same {nouns()}."
    more = "more" if gap > 0 else "fewer"
    return f"You give {abs(gap):.1f} stars {more} than other people give the same {nouns()}."


def _against_the_crowd(taste: TasteReport) -> Chart:
    opinions = taste.opinions
    agreed = sum(abs(each.gap) <= IN_AGREEMENT for each in opinions)
    films = {
        "mode": "markers",
        "x": rounded((each.crowd for each in opinions), 2),
        "y": [each.stars for each in opinions],
        "text": labels(each.film.title if each.is_offered else "" for each in opinions),
        "hovertemplate": "%{text}<br>You %{y}, others %{x}<extra></extra>",
        "marker": {"size": 9, "opacity": 0.7, "color": ACCENT},
    }
    ends = [HALF_STARS[0], HALF_STARS[-1]]
    agreement = {
        "mode": "lines",
        "x": ends,
        "y": ends,
        "hoverinfo": "skip",
        "line": {"color": FAINT},
    }
    return Chart(
        "You and the crowd",
        f"{_verdict(taste)} On {agreed:,} of {len(opinions):,} you are within half a star.",
        [agreement, films],
        {"xaxis": axis("Other people’s stars"), "yaxis": axis("Your stars"), "showlegend": False},
    )


def _spread(taste: TasteReport, stats: Statistics) -> Chart:
    own = Counter(stars for _, stars in taste.ratings)

    def shares(name: str, counts: dict[float, int], colour: str) -> dict[str, object]:
        total = sum(counts.values())
        y = rounded(counts.get(stars, 0) / total for stars in HALF_STARS)
        return {"type": "bar", "name": name, "x": HALF_STARS, "y": y, "marker": {"color": colour}}

    return Chart(
        "How you hand out stars",
        f"{loved_share(own):.0%} of your ratings are four stars or more, "
        f"and {loved_share(stats.star_counts):.0%} of other people’s.",
        [shares("You", own, ACCENT), shares("Other people", stats.star_counts, PLAIN)],
        {"xaxis": axis("Stars", dtick=1), "yaxis": axis("Share of ratings", tickformat=".0%")},
    )


def _favourites(title: str, categories: Sequence[Category]) -> Chart:
    by_name = {f"{each.name} ({each.count})": each for each in categories}
    crowds = {name: each.crowd for name, each in by_name.items() if each.crowd is not None}
    theirs = {"name": "Other people", "marker": {"size": 9, "color": PLAIN, "symbol": "diamond"}}
    yours = {"name": "You", "marker": {"size": 12, "color": ACCENT}}
    traces = (
        dots(crowds, rounded(crowds.values(), 2), **theirs),
        dots(by_name, rounded((each.stars for each in categories), 2), **yours),
    )
    layout = in_rows(len(categories) + 1, xaxis=axis("Average stars"))
    layout["yaxis"]["categoryarray"] = labels(by_name)  # or those without a crowd would come last
    return Chart(title, _favourite(categories[0]), [each for each in traces if each["x"]], layout)


def _favourite(first: Category) -> str:
    own = (
        f"{first.name} is your favourite: you gave {first.stars:.1f} stars to {first.count:,} "
        f"{noun() if first.count == 1 else nouns()}"
    )
    if first.crowd is None:
        return f"{own}."
    some = f" to the {first.compared:,} that they rated" if first.compared < first.count else ""
    return f"{own}, and others gave {first.crowd:.1f}{some}."
