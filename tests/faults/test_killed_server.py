import os
import signal
from pathlib import Path

from tests.support.faults import api_picks, contents, crowding, lost
from tests.support.processes import serving, wait_for


def workers_of(server):
    pid = server.process.pid
    return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def test_killed_workers_are_replaced_and_lose_no_acknowledged_rating(home, site_at):
    with serving(home, rate_limits="off") as server, crowding(server.url, threads=6) as crowd:
        for ratings_between_kills in (3, 11, 19, 31):
            crowd.wait_for_more(ratings_between_kills)
            for worker in wait_for(lambda: workers_of(server)):
                os.kill(worker, signal.SIGKILL)
            wait_for(lambda worker=worker: worker not in workers_of(server))
        crowd.wait_for_more(20)
        assert api_picks(server.url)[0] == 200

    assert crowd.cut_off >= 4
    assert crowd.refusals == []
    assert lost(site_at(home), crowd.acknowledged) == []


def test_a_killed_server_starts_again_with_every_acknowledged_rating(home, site_at):
    acknowledged, cut_off, answers = [], 0, []
    for ratings_before_kill in (1, 25, 70):
        with serving(home, workers=1, rate_limits="off") as server, crowding(server.url) as crowd:
            answers.append(api_picks(server.url))
            crowd.wait_for_more(ratings_before_kill)
            os.killpg(server.process.pid, signal.SIGKILL)
        assert crowd.refusals == []
        acknowledged += crowd.acknowledged
        cut_off += crowd.cut_off

    assert cut_off >= 3
    assert answers == [(200, answers[0][1])] * 3
    assert lost(site_at(home), acknowledged) == []
    assert len(contents(home)["entries"]) >= 5 + len(acknowledged)
