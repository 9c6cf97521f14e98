"""Forms that wait for a media server, against `ratefive serve`."""

import sys
from concurrent.futures import ThreadPoolExecutor

from ratefive.web.server import THREADS_PER_WORKER
from tests.support.accounts import PASSWORD
from tests.support.linking import ADMINS, MEMBERS
from tests.support.processes import ADMIN_PASSWORD, serving, wait_for
from tests.support.visiting import Visitor

# The same server, which waits until the test lets the service answer.
PATIENT = """
from ratefive.cli import main
from ratefive.outside import sessions
sessions.BRIEF = sessions.BRIEF._replace(seconds=600)
main()
"""


def test_members_who_wait_for_a_service_hold_up_nobody_else(camps_home, jellyfin):
    program = (sys.executable, "-c", PATIENT)
    with serving(camps_home, workers=1, program=program, admin_password=ADMIN_PASSWORD) as server:
        admin = Visitor(server.url)
        admin.send_form("/admin/sign-in", password=ADMIN_PASSWORD)
        admin.send_form(f"{ADMINS}/servers/jellyfin", address=jellyfin.url)
        members = [Visitor(server.url) for _ in range(THREADS_PER_WORKER + 1)]
        for number, member in enumerate(members):
            member.send_form("/account/sign-up", name=f"Ann {number}", password=PASSWORD)
        jellyfin.requests.clear()
        jellyfin.delay = 600
        with ThreadPoolExecutor(len(members)) as pool:
            taps = [pool.submit(each.send_form, f"{MEMBERS}/jellyfin/begin") for each in members]
            wait_for(lambda: len(jellyfin.requests) == len(members))
            assert Visitor(server.url).rate().status_code == 303
            assert not any(tap.done() for tap in taps)
            jellyfin.release()
    assert len(jellyfin.codes) == len(members)
