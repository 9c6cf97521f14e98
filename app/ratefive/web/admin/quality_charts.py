"""How the snapshots did on the discovery and five-rating tests, beside the most-liked films."""

from collections.abc import Sequence

from ratefive.services.training.snapshots import Snapshot
from ratefive.web.charts import Chart, axis

WORDINGS = {
    "seen": ("New picks that were seen already", "had been seen already by"),
    "found": ("New picks that were loved later", "were found later, and loved, by"),
    "loved": ("Loved picks from five ratings", "got 4 stars or more from"),
    "duds": ("Duds from five ratings", "got 2.5 stars or less from"),
}


def over_snapshots(snapshots: Sequence[Snapshot]) -> list[Chart]:
    """`snapshots` come newest first. Only those of the newest one's data set compare."""
    scored = [each for each in snapshots if "loved" in each.record.scores]
    if not scored:
        return []
    name = scored[0].record.data_set_name
    alike = [each for each in reversed(scored) if each.record.data_set_name == name]
    return [
        _chart(tested, score, *wording)
        for score, wording in WORDINGS.items()
        if (tested := [each for each in alike if score in each.record.scores])
    ]


def _chart(snapshots: Sequence[Snapshot], score: str, title: str, fate: str) -> Chart:
    def line(name: str, key: str, dash: str) -> dict[str, object]:
        return {
            "name": name,
            "x": [str(each.number) for each in snapshots],
            "y": [round(each.record.scores[key], 3) for each in snapshots],
            "mode": "lines+markers",
            "line": {"dash": dash},
        }

    shown = next((each for each in snapshots if each.in_service), snapshots[-1])
    ours, chart = shown.record.scores[score], shown.record.scores[f"chart_{score}"]
    return Chart(
        title,
        f"On average, {ours:.2f} of snapshot {shown.number}’s five picks {fate} held-out "
        f"people. For the five most-liked titles, it is {chart:.2f}.",
        [line("Our picks", score, "solid"), line("Most-liked", f"chart_{score}", "dot")],
        {"xaxis": axis("Snapshot", type="category"), "yaxis": axis("Of five", rangemode="tozero")},
    )
