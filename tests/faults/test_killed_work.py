"""kill -9 at many moments leaves the state before or the state after. Both must turn up."""

import pytest

from ratefive.domain.errors import StorageError
from ratefive.services.backups import backups
from ratefive.services.backups.restoring import restore
from ratefive.services.catalogue.films import catalogue
from ratefive.services.datasets.loading import load
from ratefive.services.jobs import runner
from ratefive.services.ratings import entries
from ratefive.services.site import RESTORE_STAGING
from ratefive.services.training import snapshots
from ratefive.services.training.trainer import train
from ratefive.settings import Settings
from ratefive.store import schema
from tests.support import data_sets
from tests.support.faults import contents, picks_for, query, with_next_migration
from tests.support.killing import command, importing, killed_copies, migrating
from tests.support.personal_files import bring, imdb

ACTIVE = "(SELECT value + 0 FROM site_values WHERE name = 'active_data_set')"


def test_a_killed_load_leaves_the_old_data_set_or_the_new(home, site_at, tmp_path):
    ratings = [*data_sets.two_camps(), *((21, film, 3) for film in range(25, 32))]
    films = [*data_sets.plain_films(30), (31, "Newcomer (2020)", "Drama")]
    newer = data_sets.write_data_set(tmp_path / "newer", films, ratings)
    given, picks = contents(home)["entries"], picks_for(site_at(home))
    outcomes, half_written = set(), []

    for killed in killed_copies(home, command, "load", newer, moments=9):
        site = site_at(killed)
        [(rating_count,)] = query(
            killed, f"SELECT count(*) FROM ratings WHERE data_set_id={ACTIVE}"
        )
        outcomes.add((rating_count, len(catalogue(site).audiences)))
        assert contents(killed)["entries"] == given
        assert picks_for(site) == picks
        if len(contents(killed)["data_sets"]) == 2:
            half_written.append(site)

    assert outcomes == {(400, 30), (407, 31)}
    site = half_written[0]
    assert runner.status(site).state is runner.State.CUT_OFF
    load(site, newer, data_sets.quietly)
    after = contents(site.settings.home)
    assert [len(after[table]) for table in ("data_sets", "ratings", "movies")] == [1, 407, 31]


def test_a_killed_load_with_training_changes_both_or_neither(home, site_at, tmp_path):
    newer = data_sets.write_data_set(
        tmp_path / "newer", data_sets.plain_films(25), data_sets.two_camps()
    )
    outcomes, around_the_switch = set(), (7, 8)

    for killed in killed_copies(
        home, command, "load", newer, "--train", moments=2, from_end=around_the_switch
    ):
        site = site_at(killed)
        has_successor = site.snapshots.successor() is not None
        serving = snapshots.in_service(site).record.data_set_name
        assert catalogue(site).data_set.name == serving
        outcomes.add((serving, has_successor))

    assert outcomes == {(name, named) for name in ("two-camps", "newer") for named in (False, True)}


def test_a_killed_training_leaves_the_old_snapshot_or_the_new(home, site_at):
    before, serving, with_draft = contents(home), set(), []

    for killed in killed_copies(home, command, "train", moments=4):
        site = site_at(killed)
        assert contents(killed) == before
        assert len(picks_for(site)) == 5
        assert all(each.can_serve for each in snapshots.history(site))
        serving.add(site.snapshots.in_service())
        if (site.snapshots.path / "draft").exists():
            with_draft.append(site)

    assert serving == {1, 2}
    with runner.running(with_draft[-1], "train"):
        assert train(with_draft[-1], {}, data_sets.quietly).number == 2
    assert with_draft[-1].snapshots.in_service() == 2


def test_a_killed_import_stores_all_of_the_file_or_none(home, site_at):
    file = imdb(*((f"tt{9_000_000 + n}", "", "Movie", 1980 + n, 2) for n in range(1, 21)))
    outcomes = set()

    for killed in killed_copies(home, importing, file, moments=8):
        site, rows = site_at(killed), contents(killed)
        outcomes.add(tuple(len(rows[table]) for table in ("imports", "imported_rows")))
        assert len(entries.answers(site, "ann")) == (20 if rows["imports"] else 5)
        bring(site, "ann", file)
        assert (len(entries.answers(site, "ann")), len(contents(killed)["imports"])) == (20, 1)

    assert outcomes == {(0, 0), (1, 20)}


def test_a_killed_migration_is_undone_and_then_done_again(home, site_at, tmp_path, monkeypatch):
    migrations = with_next_migration(tmp_path / "migrations")
    before, picks = contents(home), picks_for(site_at(home))
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    untouched = []

    for killed in killed_copies(home, migrating, migrations, moments=16):
        untouched.append(contents(killed) == before)
        site = site_at(killed)
        assert query(killed, "SELECT key, greeting FROM visitors") == [("ann", "hello")]
        assert contents(killed)["entries"] == before["entries"]
        assert picks_for(site) == picks
        assert {path.suffix for path in (killed / "backups").iterdir()} == {".zip"}

    assert untouched == [True] * (len(untouched) - 1) + [False]


def test_a_killed_backup_leaves_a_whole_file_or_none(home, site_at):
    counts = set()

    for killed in killed_copies(home, command, "backup", moments=8):
        site, copy = site_at(killed), killed.with_name(f"{killed.name}-restored")
        counts.add(len(backups.kept(site)))
        for backup in backups.kept(site):
            restore(Settings(home=copy), backup.path)
            assert contents(copy) == contents(home)
        backups.back_up(site, None)
        assert {path.suffix for path in (killed / "backups").iterdir()} == {".zip"}

    assert counts == {0, 1}


def test_a_killed_restore_is_whole_or_can_be_done_again(home, site_at, tmp_path):
    backup = backups.back_up(site_at(home), tmp_path)
    (empty := tmp_path / "empty").mkdir()
    were_whole = set()

    for killed in killed_copies(empty, command, "restore", backup, moments=8):
        were_whole.add(is_whole := (killed / "ratefive.db").exists())
        if not is_whole:
            if (killed / RESTORE_STAGING).exists():
                with pytest.raises(StorageError, match="restore` again"):
                    site_at(killed)
            restore(Settings(home=killed), backup)
        assert contents(killed) == contents(home)
        assert picks_for(site_at(killed)) == picks_for(site_at(home))
        assert site_at(killed).secret_key == site_at(home).secret_key

    assert were_whole == {False, True}
