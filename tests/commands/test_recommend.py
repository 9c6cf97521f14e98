import json
import shlex
import subprocess

from ratefive.services.jobs import runner
from tests.support.processes import RATEFIVE, environment, ratefive

RATINGS = (
    "Title,Year,Rating\nAmber,1981,5\nBirch,1982,5\nKelp,1991,1\nCedar,1983,\n"
    "[bold]Dawn,2030,4\nDune,1984,good\n"
)


def written(folder, text):
    (folder / "mine.csv").write_text(text)
    return folder / "mine.csv"


def test_json_has_the_matches_the_rest_and_picks_and_nothing_is_stored(camps_home, tmp_path):
    result = ratefive(camps_home, "recommend", written(tmp_path, RATINGS), "--json")
    answer = json.loads(result.stdout)
    matched = {each["film"]["movielens_id"]: each["stars"] for each in answer["matched"]}
    assert matched == {1: 5, 2: 5, 11: 1, 3: None}
    assert answer["unmatched"] == [
        {"row": 6, "title": "[bold]Dawn", "reason": "too new"},
        {"row": 7, "title": "Dune", "reason": "The rating 'good' is not a number."},
    ]
    picked = {pick["film"]["movielens_id"] for pick in answer["picks"]}
    assert len(picked) == 5
    assert picked <= set(range(4, 11))
    assert not any(b"Dawn" in path.read_bytes() for path in camps_home.glob("*") if path.is_file())


def test_a_question_names_the_option_that_answers_it(camps_home, tmp_path):
    file = written(tmp_path, "Title,Rating\nAmber,19\nBirch,18\n[/red]Dune,good\n")
    asked = ratefive(camps_home, "recommend", file)
    assert (asked.returncode, asked.stdout) == (1, "")
    assert "`--scale 20`" in asked.stderr
    shown = ratefive(camps_home, "recommend", file, "--scale", "20").stdout
    assert "2 matched" in shown
    assert "Row 4, [/red]Dune" in shown
    assert "Why" in shown


def test_each_question_is_answered_by_the_option_that_it_names(camps_home, tmp_path):
    text = "Profile,What,Status\nAnn Lee,Amber (1981),On hold\nBob,Birch (1982),Watched\n"
    command = ["recommend", written(tmp_path, text), "--json"]
    for option in ("--titles what", "--person 'ann lee'", "--status 'on hold=seen'"):
        assert f"`{option}`" in ratefive(camps_home, *command).stderr
        command += shlex.split(option)
    matched = json.loads(ratefive(camps_home, *command).stdout)["matched"]
    assert [each["film"]["title"] for each in matched] == ["Amber"]


def test_a_letterboxd_film_with_no_year_is_not_taken_for_an_older_one(camps_home, tmp_path):
    file = written(tmp_path, "Date,Name,Year,Letterboxd URI\n2024-01-01,Amber,,\n")
    result = ratefive(camps_home, "recommend", file, "--kind", "watchlist", "--json")
    assert json.loads(result.stdout)["unmatched"][0]["reason"] == "doubtful: may be Amber (1981)"


def test_it_waits_for_a_running_job_and_then_prepares_what_is_missing(camps_site, tmp_path):
    home = camps_site.settings.home
    (home / "snapshots").rename(tmp_path / "lost")
    command = [*RATEFIVE, "recommend", written(tmp_path, RATINGS), "--json"]
    with runner.running(camps_site, "load"):
        process = subprocess.Popen(
            command, env=environment(home), stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        first_words = process.stderr.readline()
    output, _ = process.communicate(timeout=300)
    assert b"Waiting" in first_words
    assert len(json.loads(output)["picks"]) == 5
