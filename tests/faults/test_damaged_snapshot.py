import os
import shutil
import time

from ratefive.services.jobs import runner
from ratefive.services.training.snapshots import SECONDS_BETWEEN_LOOKS
from tests.support.faults import Guest, api_picks, lost
from tests.support.processes import serving, wait_for


def largest_array(site):
    model = site.snapshots.path / f"{site.snapshots.in_service():06}" / "model"
    return max(model.glob("*.npy"), key=lambda file: file.stat().st_size)


def overwrite_in_place(site):
    with largest_array(site).open("r+b") as file:
        file.seek(-64, os.SEEK_END)
        file.write(b"\x7f" * 64)


def cut_short(site):
    os.truncate(largest_array(site), 0)


def remove_all(site):
    shutil.rmtree(site.snapshots.path)


def test_a_running_server_notices_and_trains_again(home, site_at):
    site = site_at(home)
    with serving(home, workers=1, rate_limits="off") as server:
        guest = Guest(server.url)
        for film, damage in enumerate((overwrite_in_place, cut_short, remove_all), start=1):
            assert guest.rate(film).ok
            damage(site)
            time.sleep(SECONDS_BETWEEN_LOOKS)
            status, answer = api_picks(server.url)
            assert (status, "getting ready" in answer["message"]) == (503, True)

            server.wait_until_ready()
            wait_for(lambda: not runner.status(site).running)
            assert len(api_picks(server.url)[1]["picks"]) == 5
        assert "Traceback" not in server.log.read_text()
    assert lost(site, [(guest, film) for film in (1, 2, 3)]) == []
