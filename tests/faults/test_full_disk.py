"""On a small tmpfs where that can be mounted, else with a limit on the size of files."""

import resource
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from ratefive.services.backups import backups
from tests.support import data_sets
from tests.support.faults import Guest, api_picks, contents, lost, picks_for
from tests.support.processes import RATEFIVE, environment, serving

UNLIMITED = resource.RLIM_INFINITY


class Disk:
    def __init__(self, folder):
        self.home = folder / "small-disk"
        self.home.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", self.home]
        self.is_mounted = subprocess.run(mount, capture_output=True).returncode == 0

    @contextmanager
    def full(self, pids, room=0):
        if self.is_mounted:
            ballast = self.home / "ballast"
            assert shutil.disk_usage(self.home).total < 10_000_000
            ballast.write_bytes(bytes(shutil.disk_usage(self.home).free - room))
            yield
            ballast.unlink()
        else:
            for pid in pids:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, UNLIMITED))
            yield
            for pid in (pid for pid in pids if Path(f"/proc/{pid}").exists()):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (UNLIMITED, UNLIMITED))

    def run_short_of_room(self, room, *arguments):
        process = subprocess.Popen(
            [*RATEFIVE, *arguments], env=environment(self.home), stderr=subprocess.PIPE, text=True
        )
        with self.full([process.pid], room):  # long before it has done its imports
            said = process.communicate()[1]
        assert process.returncode == 1, said
        assert "Traceback" not in said
        return said


@pytest.fixture
def disk(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit could cut such a file short
    disk = Disk(tmp_path)
    try:
        shutil.copytree(home, disk.home, dirs_exist_ok=True)
        yield disk
    finally:
        if disk.is_mounted:
            subprocess.run(["umount", "--lazy", disk.home], check=True)


def test_a_full_site_gives_picks_refuses_ratings_and_recovers(disk, site_at):
    with serving(disk.home, workers=1, rate_limits="off") as server:
        guest, picks = Guest(server.url), api_picks(server.url)
        assert guest.rate(1).ok
        pid = server.process.pid
        with disk.full([int(Path(f"/proc/{pid}/task/{pid}/children").read_text())]):
            refused = guest.rate(2)
            assert refused.status_code == 503
            assert "may not have been saved" in refused.json()["message"]
            assert api_picks(server.url) == picks
            assert server.get("/")[0] == 200

            aside = (disk.home / "snapshots").rename(disk.home / "aside")
            assert server.get("/")[0] == 503
            aside.rename(disk.home / "snapshots")
        assert guest.rate(3).ok
    assert lost(site_at(disk.home), [(guest, film) for film in (1, 2, 3)]) == [2]


def test_work_that_runs_out_of_room_says_so_and_changes_nothing(disk, site_at, tmp_path):
    ratings = [(person, film, 3) for person in range(1, 1001) for film in range(1, 31)]
    large = data_sets.write_data_set(tmp_path / "large", data_sets.plain_films(30), ratings)
    site = site_at(disk.home)  # keeps the database's log and index open, as a server would
    before, picks = contents(disk.home), picks_for(site)

    assert "disk has room" in disk.run_short_of_room(8192, "train")
    assert {path.name for path in site.snapshots.path.iterdir()} == {"000001", "in-service"}
    assert "disk" in disk.run_short_of_room(65_536, "backup")
    assert list((disk.home / "backups").iterdir()) == []
    assert contents(disk.home) == before

    said = disk.run_short_of_room(300_000, "load", large)
    assert "Storing ratings" in said
    assert "disk" in said
    assert contents(disk.home)["site_values"] == before["site_values"]
    assert picks_for(site) == picks

    assert data_sets.load_and_train(site, large).in_service
    after = contents(disk.home)
    assert (len(after["ratings"]), after["entries"]) == (len(ratings), before["entries"])
    assert backups.back_up(site, None).exists()
