import csv
import io
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from ratefive.services.comparing.reports import COMPARISONS, TUNINGS
from ratefive.services.training import kept_settings
from tests.support.charts import charts_on
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import words_of
from tests.support.processes import wait_for

PAGES = (
    "/admin/compare",
    "/admin/compare/top-tens",
    "/admin/compare/scores.csv",
    "/admin/catalogue",
)


@pytest.fixture
def admin(town_client):
    return sign_in_as_admin(town_client)


def test_only_the_admin_sees_these_pages(town_client):
    assert {town_client.get(path).status_code for path in PAGES} == {302}


def test_the_charts_and_the_download_hold_the_stored_scores(admin, town_site):
    ranking = COMPARISONS.latest(town_site).ranking
    charts = charts_on(admin.get("/admin/compare?method=mean"))
    takeaway, (dots,) = charts["The ranking"]
    assert takeaway.startswith(f"{ranking[0].name} predicts best")
    assert dots["x"] == [round(each.scores.rmse, 4) for each in ranking]
    (mean,) = (each for each in ranking if each.name == "mean")
    assert charts["Confusion matrix of mean"][1][0]["z"] == mean.shapes.confusion
    rows = csv.DictReader(io.StringIO(admin.get("/admin/compare/scores.csv").text))
    assert [(row["model"], float(row["rmse"])) for row in rows] == list(
        zip(dots["y"], dots["x"], strict=True)
    )


def test_any_persons_top_tens_stand_side_by_side(admin):
    page = admin.get("/admin/compare/top-tens?person=007")
    assert len(re.findall(r'<li><a href="/films/', page.text)) == 19 * 10
    served = re.search(r"<h2>served.*?</ol>", page.text, re.DOTALL)[0]
    assert int(re.search(r"Reel(\d+)x", served)[1]) not in range(21, 41)  # she dislikes westerns
    assert "Nobody with the id “<i>”" in words_of(admin.get("/admin/compare/top-tens?person=<i>"))


def test_a_comparison_runs_as_a_job_and_replaces_the_last(admin, town_site):
    assert post(admin, "/admin/compare", seed="5", beta="2").status_code == 303
    wait_for(lambda: not admin.get("/admin/job").json["running"])
    words = words_of(admin.get("/admin/compare"))
    assert "Last job (compare): done" in words
    assert "F2" in words
    assert COMPARISONS.latest(town_site).seed == 5


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/admin/compare", {"folds": "eleven"}),
        ("/admin/compare", {"person": "a\0b"}),
        ("/admin/compare/tune", {"method": "--help"}),
        ("/admin/compare/tune", {"method": "svdpp", "candidates": "9999"}),
    ],
)
def test_wrong_options_start_nothing(admin, path, fields):
    assert post(admin, path, **fields).status_code == 422
    assert not admin.get("/admin/job").json["running"]


def test_the_winner_is_kept_in_one_click_and_can_be_forgotten(admin, town_site):
    assert "Keep the best for retrains" in words_of(admin.get("/admin/compare"))
    post(admin, "/admin/compare/keep")
    assert kept_settings.in_force(town_site) == TUNINGS.latest(town_site).ranking[0].settings
    assert "Retrains on this data set use factors" in words_of(admin.get("/admin/compare"))
    post(admin, "/admin/compare/forget")
    assert kept_settings.in_force(town_site) == {}


def test_missing_or_damaged_results_leave_the_pages_open(admin, town_site):
    for file in (town_site.settings.home / "results").glob("*/*/model/values.json"):
        file.write_text("{")
    assert charts_on(admin.get("/admin/compare")) == charts_on(admin.get("/admin/catalogue")) == {}
    assert admin.get("/admin/compare/scores.csv").status_code == 404
    assert post(admin, "/admin/compare/keep").status_code == 422


def test_the_newest_result_comes_first(admin, town_site):
    def first_on_the_page():
        return re.search(r'id="(tune|compare)"', admin.get("/admin/compare").text)[1]

    assert first_on_the_page() == "tune"
    report = COMPARISONS.latest(town_site)
    later = TUNINGS.latest(town_site).run.made_at + timedelta(minutes=1)
    COMPARISONS.keep(town_site, replace(report, run=replace(report.run, made_at=later)))
    assert first_on_the_page() == "compare"
