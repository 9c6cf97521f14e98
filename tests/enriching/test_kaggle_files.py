import csv
import gzip
import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive.cli import main
from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Facts
from ratefive.formats.kaggle import read_kaggle_file
from ratefive.services.catalogue import films
from ratefive.services.enriching.from_files import enrich_from_files
from ratefive.services.recommending.similar import similar_titles
from tests.support.data_sets import film_id, quietly
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import words_of
from tests.support.processes import wait_for

METADATA = ("id", "imdb_id", "overview", "runtime", "budget", "revenue", "title")
CAST = [{"name": "Zoe O'Hara", "order": 1}, {"name": "Yan Li", "order": 0, "profile_path": None}]
CREW = [{"name": "Ida Roe", "job": "Director"}, {"name": "Al Poe", "job": "Screenplay"}]


def write(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    return read_kaggle_file(path, lambda share: None)


def enrich(site, *paths):
    return enrich_from_files(site, paths, quietly, on_broken_row=pytest.fail)


def facts_of(site, number):
    return films.film(site, film_id(site, number)).facts


@pytest.mark.parametrize(("id_column", "spell"), [("id", repr), ("movie_id", json.dumps)])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_credits_are_read_in_billing_order_however_they_come(tmp_path, id_column, spell, pack):
    path = write(tmp_path / "any", ("cast", "crew", id_column), (spell(CAST), spell(CREW), 7))
    path.write_bytes(pack(path.read_bytes()))
    (film,) = read(path).films
    people = Facts(directors=("Ida Roe",), writers=("Al Poe",), cast=("Yan Li", "Zoe O'Hara"))
    assert (film.tmdb_id, film.facts) == (7, people)


@pytest.mark.parametrize(
    "broken",
    ["2003-04-05,", "13", "13,Pier,12", "13,Pier,[1]", '13,"Pier"s,[]', "13,Pier,[],more"],
)
def test_a_broken_row_is_named_and_the_rest_are_read(tmp_path, broken):
    path = tmp_path / "films.csv"
    path.write_text(f"id,title,keywords\n11,Paper Moons\n{broken}\n12,Orbit 2049\n")
    file = read(path)
    assert [film.tmdb_id for film in file.films] == [11, 12]
    assert [sentence.split(":")[0] for sentence in file.broken] == ["films.csv, line 3"]


@settings(max_examples=60)
@given(st.text("[]{}'\":, 1nameordrjb\\\n("))
def test_any_list_cell_is_read_or_reported(tmp_path_factory, cell):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    file = read(write(path, ("id", "cast", "crew"), (1, cell, cell)))
    assert len(file.films) + len(file.broken) == 1


@pytest.mark.parametrize(
    ("name", "film_count", "broken_count"),
    [
        ("movies_metadata-broken-rows.csv", 20, 6),
        ("movies_metadata-first5000.csv.gz", 5000, 0),
        ("tmdb_5000_movies.csv.gz", 4803, 0),
    ],
)
def test_real_files_are_read(test_data, name, film_count, broken_count):
    file = read(test_data / "metadata" / name)
    assert (len(file.films), len(file.broken)) == (film_count, broken_count)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "none of the headers"),
        (b"movieId,title,genres\n1,Amber,Drama\n", "none of the headers"),
        (gzip.compress(b"id,overview\n1,Text\n", mtime=0)[:-9], "cut off"),
    ],
)
def test_one_wrong_file_changes_nothing(site, tmp_path, content, cause):
    good = write(tmp_path / "good.csv", ("id", "overview"), (700_001, "A heist."))
    (tmp_path / "wrong.csv").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        enrich(site, good, tmp_path / "wrong.csv")
    assert facts_of(site, 1) == Facts()


def test_rows_join_by_imdb_id_then_tmdb_id_and_never_by_movielens_id(site, tmp_path):
    rows = [
        (700_002, "tt9000001", "By IMDb id."),
        (700_003, "", "By TMDB id."),
        (4, "", "By MovieLens id."),
        (700_005, "tt0000077", "Another film's."),
    ]
    enrich(site, write(tmp_path / "films.csv", METADATA[:3], *rows))
    summaries = [facts_of(site, number).summary for number in range(1, 6)]
    assert summaries == ["By IMDb id.", None, "By TMDB id.", None, None]


def test_a_later_file_erases_nothing_and_zero_is_unknown(site, tmp_path):
    first = write(
        tmp_path / "a.csv", METADATA, (700_001, "", "A heist.", "81.0", "$5000", 0, "Amber")
    )
    enrich(site, first)
    later = write(tmp_path / "b.csv", METADATA, (700_001, "", "", "0.0", 0, 0, "Amber"))
    keywords = write(tmp_path / "c.csv", ("id", "keywords"), (700_001, "[{'name': 'vault'}]"))
    enrich(site, later, keywords)
    assert facts_of(site, 1) == Facts("A heist.", 81, budget=5000, keywords=("vault",))
    assert "Snapshot" not in enrich(site, first)


def test_overviews_and_keywords_reach_the_pages_and_similar_titles(site, client, tmp_path):
    plot = "Smugglers <b>tunnel</b> under a lighthouse."
    words = repr([{"name": each} for each in ("bee", "honey", "hive", "swarm", "orchard")])
    path = write(
        tmp_path / "films.csv",
        ("id", "overview", "keywords", "budget"),
        (700_021, plot, "[]", 30_000_000),
        (700_027, plot, "[]", 0),
        (700_022, "", words, 0),
        (700_029, "", words, 0),
        ("2003-04-05", "", "", ""),
    )
    done = CliRunner(env={"RATEFIVE_HOME": str(site.settings.home)}).invoke(
        main, ["enrich", str(path)]
    )
    assert "Skipped films.csv, line 6: id '2003-04-05' is not a whole number." in done.stderr
    assert "Described 4 films" in done.stderr
    for one, other in ((21, 27), (22, 29)):
        assert similar_titles(site, film_id(site, one), 1)[0].movielens_id == other
    page = words_of(client.get(f"/films/{film_id(site, 21)}"))
    assert f"{plot} From TMDB" in page
    assert "$30 million" in page


def test_the_admin_uploads_several_files_which_are_not_kept(site, client, tmp_path):
    plots = write(tmp_path / "plots.csv", ("id", "overview"), (700_001, "A heist."))
    people = write(tmp_path / "credits.csv", ("cast", "crew", "id"), (CAST, CREW, 700_001))
    admin = sign_in_as_admin(client)
    assert post(admin, "/admin/descriptions/files").status_code == 422
    post(admin, "/admin/descriptions/files", files=[plots.open("rb"), people.open("rb")])
    wait_for(lambda: not admin.get("/admin/job").json["running"])
    assert "Described 1 films" in admin.get("/admin/descriptions").text
    assert (facts_of(site, 1).summary, facts_of(site, 1).directors) == ("A heist.", ("Ida Roe",))
    assert not list(site.settings.home.rglob("credits.csv"))
