import time

import pytest
from click.testing import CliRunner

from ratefive.cli import main
from ratefive.services.connections import library, linked_imports, status, syncing
from ratefive.services.connections.status import HOUR
from ratefive.services.enriching import publishing
from ratefive.services.jobs import runner
from ratefive.services.ratings import entries
from tests.support.letterboxd import Watch
from tests.support.linked import link_diary, link_server, sync, unlink
from tests.support.personal_files import said
from tests.support.stand_ins import Movie


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock, and moves it on by some seconds."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


@pytest.fixture
def ann(site, jellyfin):
    jellyfin.films += [Movie(1), Movie(31, "Low Tide", summary="One.", certificate="R")]
    user = jellyfin.add_user("ann", watched={1, 31})
    user.link = link_server(site, jellyfin, user)
    return user


def test_a_second_sync_with_no_change_writes_nothing(site, ann, plex, letterboxd, monkeypatch):
    plex.films += [Movie(1, certificate="PG"), Movie(31, "Ebbe", summary="Two.", certificate="G")]
    link_server(site, plex, plex.add_user("bob", watched={1}, stars={31: 4}))
    letterboxd.diaries["ann"] = [Watch(2, stars=4), Watch(40), Watch(3, day=None)]
    link_diary(site, "ann")
    sync(site)
    assert said(site, "bob") == {"Amber 1981": "seen", "Low Tide 1990": 4}

    monkeypatch.setattr(site.database, "writing", None)
    assert sync(site) == syncing.Synced(done=3, failed=0)


def test_each_service_has_its_pace_and_a_member_can_ask(site, ann, jellyfin, letterboxd, wait):
    letterboxd.diaries["ann"] = []
    link_diary(site, "ann")
    asked = []
    for hours in (0, 2, 1, 21):
        wait(hours * HOUR)
        sync(site, only_due=True)
        asked.append((len(jellyfin.asked("/Items")), len(letterboxd.requests)))
    assert asked == [(1, 1), (1, 1), (2, 1), (3, 2)]

    assert not syncing.is_due(site)
    status.ask_for_sync(site, ann.link)
    assert (syncing.is_due(site), status.of(site, ann.link).state) == (True, "waiting")


def test_a_failing_link_backs_off_and_holds_up_no_other(site, ann, jellyfin, plex, wait):
    jellyfin.is_down = True
    plex.films += [Movie(2)]
    link_server(site, plex, plex.add_user("bob", watched={2}))
    for pause in (300, 600, 1200):
        sync(site, only_due=True)
        assert status.of(site, ann.link).state == "failed"
        wait(pause - 1)
        assert not syncing.is_due(site)
        wait(2)
        assert syncing.is_due(site)
    assert said(site, "bob") == {"Birch 1982": "seen"}

    jellyfin.is_down = False
    sync(site, only_due=True)
    assert status.of(site, ann.link).sentence == "Up to date."


@pytest.mark.parametrize(("is_down", "exit_code"), [(False, 0), (True, 1)])
def test_the_command_fails_with_a_link_but_its_job_does_not(
    site, ann, jellyfin, is_down, exit_code
):
    jellyfin.is_down = is_down
    result = CliRunner().invoke(main, ["sync"], env=site.settings.child_environment())
    assert result.exit_code == exit_code
    assert f"Failed: {exit_code}." in result.stderr
    assert ("Connections page" in result.stderr) is is_down
    assert runner.status(site, runner.Lane.SYNC).state == "done"


def test_a_revoked_token_is_told_and_loses_nothing(site, ann, jellyfin, caplog):
    sync(site)
    (token,) = jellyfin.tokens
    jellyfin.revoke(ann)
    sync(site)
    last = status.of(site, ann.link)
    assert (last.state, last.counts.seen, len(said(site, "ann"))) == ("revoked", 2, 2)
    assert token not in caplog.text + last.sentence


@pytest.mark.parametrize("commits_before", range(5))
def test_a_link_that_is_removed_during_its_sync_leaves_nothing(
    site, ann, monkeypatch, commits_before
):
    writing, commits = site.database.writing, []

    def unlink_first():
        commits.append(None)
        if len(commits) == commits_before + 1:
            unlink(site, ann.link, with_entries=True)
        return writing()

    monkeypatch.setattr(site.database, "writing", unlink_first)
    sync(site)
    assert said(site, "ann") == {}
    assert not library.has_library(library.as_seen_by(site, "ann"))
    syncing.delete_orphaned_statuses(site)
    assert status.noted_links(site) == set()


def test_another_server_at_the_same_address_gets_no_token(site, ann, jellyfin):
    jellyfin.server_id = "0" * 32
    jellyfin.requests.clear()
    sync(site)
    assert [each.path for each in jellyfin.requests] == ["/System/Info/Public"]
    assert "Another server" in status.of(site, ann.link).sentence


def test_starting_over_during_a_sync_has_it_done_again(site, ann, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            linked_imports.LinkedImport, "_change", lambda *_: entries.start_over(site, "ann")
        )
        sync(site)
    sync(site, only_due=True)
    assert len(said(site, "ann")) == 2


def test_a_sync_hides_no_news_and_its_library_is_published_whole(site, ann):
    with runner.running(site, "train") as job:
        job.succeed("Trained.")
    with runner.running(site, "sync") as job:
        syncing.sync_all(site, job.report)
        assert not publishing.is_due(site)
    assert publishing.is_due(site)
    assert runner.status(site).message == "Trained."
