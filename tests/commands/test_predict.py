import csv

from tests.support.processes import ratefive


def test_every_row_is_answered_in_order_and_unknowns_are_counted(camps_home, tmp_path):
    pairs = [("1", "7"), ("11", "7"), ("999", "7"), ("1", "999"), ("1", "17"), ("1", "7")]
    path = tmp_path / "pairs.csv"
    path.write_text("userId,movieId\n" + "".join(f"{user},{film}\n" for user, film in pairs))

    result = ratefive(camps_home, "predict", path)

    rows = list(csv.DictReader(result.stdout.splitlines()))
    fan, foe, stranger, unknown_film, hated, again = (float(row["rating"]) for row in rows)
    assert [(row["userId"], row["movieId"]) for row in rows] == pairs
    assert fan == again > 4
    assert 1 <= max(foe, hated) < 2 < min(stranger, unknown_film) < 4
    assert "1 with an unknown person, 1 with an unknown film" in result.stderr


def test_without_data_it_says_what_to_run(tmp_path):
    result = ratefive(tmp_path / "home", "predict", "-", stdin="userId,movieId\n1,1\n")
    assert (result.returncode, result.stdout) == (1, "")
    assert "ratefive load" in result.stderr
    assert len(result.stderr.splitlines()) == 1
