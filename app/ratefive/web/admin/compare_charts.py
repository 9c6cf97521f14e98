"""A comparison and a search, as charts."""

from collections.abc import Sequence

from ratefive.services.comparing.options import SERVED
from ratefive.services.comparing.reports import (
    Candidate,
    ComparisonReport,
    MethodResult,
    TuningReport,
)
from ratefive.web.charts import ACCENT, FAINT, PLAIN, Chart, Trace, axis, bars, dots, in_rows

BEST_CURVES = 2  # beside the served method and the chosen one. More lie on top of each other


def of_all(report: ComparisonReport, chosen: MethodResult) -> list[Chart]:
    methods = report.ranking
    charts = _errors(methods), _top_tens(methods), _breadth(methods), _roc_curves(methods, chosen)
    return [chart for chart in charts if chart]


def of_one(method: MethodResult) -> list[Chart]:
    return [_confusion(method), _violins(method)]


def _colours(methods: Sequence[MethodResult]) -> list[str]:
    return [ACCENT if each.name == SERVED else PLAIN for each in methods]


def _errors(ranking: Sequence[MethodResult]) -> Chart:
    best, *others = ranking
    takeaway = f"{best.name} predicts best, typically {best.scores.rmse:.3f} stars off"
    takeaway += f"; next is {others[0].name}, at {others[0].scores.rmse:.3f}." if others else "."
    spread = {
        "array": [max(each.rmse_by_fold) - each.scores.rmse for each in ranking],
        "arrayminus": [each.scores.rmse - min(each.rmse_by_fold) for each in ranking],
        "visible": len(best.rmse_by_fold) > 1,
        "color": FAINT,
    }
    names, errors = [each.name for each in ranking], [each.scores.rmse for each in ranking]
    trace = dots(names, errors, marker={"size": 11, "color": _colours(ranking)}, error_x=spread)
    return Chart("The ranking", takeaway, [trace], in_rows(len(names), xaxis=axis("RMSE")))


def _top_tens(methods: Sequence[MethodResult]) -> Chart | None:
    hits = {each.name: each.scores.top_precision or 0 for each in methods}
    if not any(hits.values()):
        return None
    ranking = sorted(methods, key=lambda each: -hits[each.name])
    best, *others = names = [each.name for each in ranking]
    takeaway = f"{best} leads: {hits[best]:.1%} of its picks are titles that the person liked"
    takeaway += f"; next is {others[0]}, with {hits[others[0]]:.1%}." if others else "."
    takeaway += " The method “mean” gives everyone the most-liked titles, as a baseline."
    return Chart(
        "The top ten",
        takeaway,
        [bars(names, (hits[name] for name in names), marker={"color": _colours(ranking)})],
        in_rows(len(names), xaxis=axis("Precision", tickformat=".0%", hoverformat=".1%")),
    )


def _breadth(methods: Sequence[MethodResult]) -> Chart | None:
    if not (listing := [each for each in methods if each.scores.popularity is not None]):
        return None
    widest = max(listing, key=lambda each: each.scores.variety)
    safest = max(listing, key=lambda each: each.scores.popularity or 0)
    trace = {
        "mode": "markers+text",
        "x": [each.scores.popularity for each in listing],
        "y": [round(each.scores.variety) for each in listing],
        "text": [each.name * (each in (widest, safest) or each.name == SERVED) for each in listing],
        "textposition": "top center",
        "cliponaxis": False,
        "hovertext": [each.name for each in listing],
        "hovertemplate": "%{hovertext}: %{x:.1%}, %{y:,}<extra></extra>",
        "marker": {"size": 11, "color": _colours(listing)},
    }
    return Chart(
        "Popular or varied",
        f"{safest.name} picks the best-known titles, and {widest.name} the widest range: "
        f"{widest.scores.variety:,.0f} different ones.",
        [trace],
        {"xaxis": axis("Popularity", tickformat=".0%"), "yaxis": axis("Variety")},
    )


def _roc_curves(methods: Sequence[MethodResult], chosen: MethodResult) -> Chart | None:
    areas = {each.name: each.scores.auc for each in methods if each.scores.auc is not None}
    ranking = sorted((m for m in methods if m.name in areas), key=lambda each: -areas[each.name])
    if not ranking:
        return None
    shown = {SERVED, chosen.name, "mean", *(each.name for each in ranking[:BEST_CURVES])}
    curves = [
        {
            "name": each.name,
            "mode": "lines",
            "x": each.shapes.false_alarms,
            "y": each.shapes.hits,
        }
        for each in ranking
        if each.name in shown
    ]
    best = ranking[0].name
    return Chart(
        "ROC curves for “liked”",
        f"{best} ranks a liked title above a disliked one {areas[best]:.0%} of the time.",
        curves,
        {
            "xaxis": axis("Dislikes mistaken for likes", tickformat=".0%"),
            "yaxis": axis("Likes found", tickformat=".0%"),
        },
    )


def _confusion(method: MethodResult) -> Chart:
    (_, false_alarms), (misses, hits) = cells = method.shapes.confusion
    trace = {
        "type": "heatmap",
        "x": ["Dislike", "Like"],
        "y": ["Disliked", "Liked"],
        "z": cells,
        "zmin": 0,
        "xgap": 3,
        "ygap": 3,
        "texttemplate": "%{z:,}",
        "showscale": False,
        "hoverinfo": "skip",
    }
    return Chart(
        f"Confusion matrix of {method.name}",
        f"It finds {hits:,} of {hits + misses:,} likes, "
        f"and mistakes {false_alarms:,} dislikes for likes.",
        [trace],
        {"xaxis": axis("Its guess"), "yaxis": {"autorange": "reversed"}},
    )


def _violins(method: MethodResult) -> Chart:
    guesses = method.shapes.guesses_by_stars
    low, high = min(guesses), max(guesses)
    lowest, highest = (guesses[stars][len(guesses[stars]) // 2] for stars in (low, high))
    trace = {
        "type": "violin",
        "x": [stars for stars, own in guesses.items() for _ in own],
        "y": [guess for own in guesses.values() for guess in own],
        "points": False,
        "spanmode": "hard",
        "meanline": {"visible": True},
        "hoveron": "violins",
    }
    return Chart(
        f"Predicted against actual stars, by {method.name}",
        f"It typically predicts {lowest:.1f} where people gave {low:g} stars, "
        f"and {highest:.1f} where they gave {high:g}.",
        [trace],
        {"xaxis": axis("Actual stars", dtick=1), "yaxis": axis("Predicted")},
    )


def of_search(report: TuningReport) -> Chart:
    present, winner = report.candidates[0], report.ranking[0]
    others = [each for each in report.candidates if each not in (present, winner)]
    traces = [
        _candidates("Others", others, size=9, color=PLAIN),
        _candidates("In use", [present], size=13, color=PLAIN, symbol="diamond"),
        _candidates("Best", [winner], size=17, color=ACCENT, symbol="star"),
    ]
    layout = {"xaxis": axis("Seconds to fit and score", rangemode="tozero"), "yaxis": axis("RMSE")}
    return Chart(f"Settings tried for {report.method}", report.outcome, traces, layout)


def _candidates(name: str, candidates: Sequence[Candidate], **marker: object) -> Trace:
    return {
        "name": name,
        "mode": "markers",
        "x": [round(each.seconds, 3) for each in candidates],
        "y": [each.rmse and round(each.rmse, 4) for each in candidates],
        "text": [
            "<br>".join(f"{setting}: {value}" for setting, value in each.settings.items())
            for each in candidates
        ],
        "hovertemplate": "RMSE %{y}<br>%{text}<extra></extra>",
        "marker": marker,
    }
