"""How the snapshots did on the five-rating test, beside the most-liked films."""

from collections.abc import Sequence

from ratefive.services.training.snapshots import Snapshot
from ratefive.web.charts import Chart, axis


def over_snapshots(snapshots: Sequence[Snapshot]) -> list[Chart]:
    """`snapshots` come newest first. Only those of the newest one's data set compare."""
    scored = [each for each in snapshots if "loved" in each.record.scores]
    if not scored:
        return []
    name = scored[0].record.data_set_name
    alike = [each for each in reversed(scored) if each.record.data_set_name == name]
    return [
        _chart(alike, "loved", "Loved picks from five ratings", "4 stars or more"),
        _chart(alike, "duds", "Duds from five ratings", "2.5 stars or less"),
    ]


def _chart(snapshots: Sequence[Snapshot], score: str, title: str, stars: str) -> Chart:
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
        f"On average, {ours:.2f} of snapshot {shown.number}’s five picks got {stars} from held-out "
        f"people. Of the five most-liked titles, {chart:.2f} did.",
        [line("Our picks", score, "solid"), line("Most-liked", f"chart_{score}", "dot")],
        {"xaxis": axis("Snapshot", type="category"), "yaxis": axis("Of five", rangemode="tozero")},
    )
