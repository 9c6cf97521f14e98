"""The studies of facts and of clusters, as charts."""

from itertools import combinations

import numpy as np

from ratefive.services.exploring.results import ClusterReport, Curve, FactStudy
from ratefive.web.charts import ACCENT, FAINT, Chart, axis, bars, heat_map, in_rows, labels, rounded

HIGH_INFLATION = 5  # the usual rule of thumb

# By method: what the curve's x and y are.
ELBOWS = {
    "k-means": ("Clusters", "Squared distance to the centres"),
    "ward": ("Clusters", "Cost of the next split"),
    "k-prototypes": ("Clusters", "Cost"),
    "dbscan": ("Percentile", "Distance to the 10th neighbour"),
}


def of_facts(study: FactStudy) -> list[Chart]:
    among = [_among_facts(study), _inflations(study)] if len(study.names) > 1 else []
    return [_with_stars(study), *among]


def _with_stars(study: FactStudy) -> Chart:
    pairs = sorted(zip(study.names, study.with_stars, strict=True), key=lambda pair: -pair[1])
    name, strongest = max(pairs, key=lambda pair: abs(pair[1]))
    return Chart(
        "Facts and stars",
        f"Of these facts, {name} correlates most with a title’s mean stars, at {strongest:+.2f}.",
        [bars((name for name, _ in pairs), (value for _, value in pairs))],
        in_rows(len(pairs), xaxis=axis("Correlation")),
    )


def _among_facts(study: FactStudy) -> Chart:
    names, cells = study.names, study.correlations
    row, column = max(combinations(range(len(names)), 2), key=lambda at: abs(cells[at[0]][at[1]]))
    return Chart(
        "Facts and each other",
        f"The closest pair is {names[row]} and {names[column]}, at {cells[row][column]:+.2f}.",
        [heat_map(names, names, cells, zmin=-1, zmax=1)],
        in_rows(len(names) + 1, xaxis={"type": "category", "dtick": 1, "tickangle": -90}),
    )


def _inflations(study: FactStudy) -> Chart:
    pairs = sorted(zip(study.names, study.inflations, strict=True), key=lambda pair: -pair[1])
    name, highest = pairs[0]
    verdict = (
        "it nearly follows from the other facts"
        if highest >= HIGH_INFLATION
        else "no fact repeats the others"
    )
    return Chart(
        "Variance inflation",
        f"The highest is for {name}, at {highest:.1f}: {verdict}.",
        [bars((name for name, _ in pairs), (value for _, value in pairs))],
        in_rows(len(pairs), xaxis=axis("Inflation factor")),
    )


def of_clusters(report: ClusterReport, shown: int) -> list[Chart]:
    elbows = (_elbow(method, curve) for method, curve in report.study.elbows.items() if curve.x)
    return [_silhouettes(report), _plane(report, shown), *elbows]


def _silhouettes(report: ClusterReport) -> Chart:
    ranking = sorted(report.study.clusterings, key=lambda each: -(each.silhouette or -1))
    best = next(each for each in ranking if not each.unplaced)
    names = [each.method for each in ranking]
    return Chart(
        "Silhouette and balance",
        f"Of those that place every title, {best.method} separates them most cleanly "
        f"({best.silhouette or 0:.2f}), with a balance of {best.balance:.2f}.",
        [
            bars(names, (each.silhouette or 0 for each in ranking), name="Silhouette"),
            bars(names, (each.balance for each in ranking), name="Balance"),
        ],
        in_rows(len(names) + 2),
    )


def _plane(report: ClusterReport, shown: int) -> Chart:
    study, titles = report.study, np.array(labels(report.titles), object)
    cluster_of = study.labels[shown]
    traces = [
        {
            "name": f"Cluster {cluster + 1}" if cluster >= 0 else "Unplaced",
            "mode": "markers",
            "x": rounded(study.plane[cluster_of == cluster, 0]),
            "y": rounded(study.plane[cluster_of == cluster, 1]),
            "text": titles[cluster_of == cluster].tolist(),
            "hoverinfo": "text+name",
            "marker": {"size": 5, "opacity": 0.75} | ({} if cluster >= 0 else {"color": FAINT}),
        }
        for cluster in np.unique(cluster_of).tolist()
    ]
    return Chart(
        f"The clusters of {study.clusterings[shown].method}, by PCA",
        f"This flat view keeps {study.plane_share:.0%} of the variance. Colours repeat after ten.",
        traces,
        {"xaxis": axis("First component"), "yaxis": axis("Second"), "showlegend": False},
    )


def _elbow(method: str, curve: Curve) -> Chart:
    across, up = ELBOWS[method]
    x, y = curve.x[curve.elbow], curve.y[curve.elbow]
    where = f"a radius of {y:.2f}, which DBSCAN uses" if method == "dbscan" else f"{x:g} clusters"
    return Chart(
        f"The elbow of {method}",
        f"The curve bends most at {where}.",
        [
            {"name": up, "mode": "lines", "x": curve.x, "y": rounded(curve.y)},
            {
                "name": "Elbow",
                "mode": "markers",
                "x": [x],
                "y": [y],
                "marker": {"size": 12, "color": ACCENT},
            },
        ],
        {"xaxis": axis(across), "yaxis": axis(up), "showlegend": False},
    )
