import zipfile
from datetime import UTC, datetime, timedelta

from ratefive.services.backups import backups
from ratefive.services.backups.restoring import restore
from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load, load_missing, load_starter
from ratefive.services.jobs import runner
from ratefive.services.jobs.preparing import prepare
from ratefive.services.ratings import entries
from ratefive.settings import Settings
from tests.support import data_sets
from tests.support.faults import contents, picks_for, query, rate_five
from tests.support.forms import sign_in_as_admin
from tests.support.mirror import mirroring
from tests.support.pages import words_of
from tests.support.processes import serving, wait_for


def plant(home, kind, days_ago):
    (home / "backups").mkdir(exist_ok=True)
    made_at = datetime.now(UTC) - timedelta(days=days_ago)
    (path := home / "backups" / f"{kind}-{made_at:%Y-%m-%d-%H%M%S}.zip").write_bytes(b"old")
    return path


def said(site):
    current = entries.answers(site, "ann")
    return {film: current[film.id].stars for film in films.films_by_id(site, current).values()}


def test_workers_make_one_backup_unvisited_and_beside_a_job(home, site_at):
    site = site_at(home)
    old = [plant(home, "daily", days_ago) for days_ago in range(2, 9)]
    full = plant(home, "full", 30)

    with runner.running(site, "train") as job, serving(home, wait=False) as server:
        wait_for(lambda: "daily-" in server.log.read_text())
        assert backups.back_up_if_due(site) is None
        assert runner.status(site) == job.status
        assert server.log.read_text().count("daily-") == 1

    new, *rest = (each.path for each in backups.kept(site))
    assert rest == [*old[:6], full]
    assert zipfile.is_zipfile(new)


def test_a_backup_is_due_after_a_day_even_if_the_clock_was_once_ahead(camps_site):
    home = camps_site.settings.home
    recent = plant(home, "daily", 0.99)
    assert backups.back_up_if_due(camps_site) is None
    recent.unlink()
    for days_ago in (1.01, *range(-107, -100)):
        plant(home, "daily", days_ago)
    assert backups.back_up_if_due(camps_site).exists()
    assert len(backups.kept(camps_site)) == 7


def test_a_named_release_is_left_out_and_fetched_again(home, site_at, tmp_path):
    restored = tmp_path / "restored"
    with mirroring() as mirror:
        mirror.files["/ml-latest-small.zip"] = data_sets.zipped_camps(tmp_path, "ml-latest-small")
        site = site_at(home, movielens_url=mirror.url)
        load(site, "ml-latest-small", data_sets.quietly)
        entries.rate(site, "ann", data_sets.film_id(site, 30), 1)  # the release lacks this film

        assert not restore(Settings(home=restored), backups.back_up_if_due(site))
        assert contents(restored)["ratings"] == set()
        back = site_at(restored, movielens_url=mirror.url)
        prepare(back, data_sets.quietly)

    assert mirror.asked == ["/ml-latest-small.zip"] * 2
    assert said(back) == said(site)
    for table in ("movies", "aliases", "entries", "visitors"):
        assert contents(restored)[table] == contents(home)[table]
    ratings = "SELECT user_id, movie_id, rating FROM ratings"
    assert query(restored, ratings) == query(home, ratings)
    assert len(picks_for(back)) == 5


def test_the_starter_is_left_out_but_never_ones_own_files(empty_site, site_at, tmp_path):
    site, restored = empty_site, tmp_path / "restored"
    load_starter(site, data_sets.quietly)
    rate_five(site)
    assert not restore(Settings(home=restored), backups.back_up_if_due(site))
    back = site_at(restored)
    assert load_missing(back, data_sets.quietly).rating_count == 100_004
    assert said(back) == said(site)
    for table in ("movies", "facts"):
        rows = f"SELECT * FROM {table} ORDER BY 1, 2"
        assert query(restored, rows) == query(site.settings.home, rows)

    namesake = tmp_path / "ml-32m"
    data_sets.write_data_set(namesake, data_sets.plain_films(20), data_sets.two_camps())
    load(back, namesake, data_sets.quietly)
    assert restore(Settings(home=tmp_path / "own"), backups.back_up_if_due(back))
    assert query(tmp_path / "own", "SELECT count(*) FROM ratings") == [(400,)]


def test_only_the_admin_is_offered_the_backups(client, camps_site):
    old = plant(camps_site.settings.home, "daily", 3)
    assert client.get(f"/admin/backups/{old.name}").status_code == 302
    assert "overdue" in words_of(sign_in_as_admin(client).get("/admin/backups"))

    backup = backups.back_up_if_due(camps_site)
    page = client.get("/admin/backups")
    assert "overdue" not in words_of(page)
    assert f'href="/admin/backups/{backup.name}"' in page.text
    with client.get(f"/admin/backups/{backup.name}") as download:
        assert download.data == backup.read_bytes()
        assert download.headers["Cache-Control"] == "no-store"
    assert client.get("/admin/backups/secret-key").status_code == 404
