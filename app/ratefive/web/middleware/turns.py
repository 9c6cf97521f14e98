"""A worker's threads make pages one at a time.

On SQLite, making one is all computing, so nothing is gained by mixing them, and the threads would
spend a sixth of their time handing Python's lock to and fro. Forms wait for clients and disks, so
they take no turn.
"""

import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

LONGEST_WAIT = 0.2  # seconds; a slow page, such as a long export, holds nobody up for longer


def in_turn(app: WSGIApplication) -> WSGIApplication:
    turn = threading.Lock()

    def taking_turns(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        has_turn = environ["REQUEST_METHOD"] == "GET" and turn.acquire(timeout=LONGEST_WAIT)
        try:
            return app(environ, start_response)
        finally:
            if has_turn:
                turn.release()

    return taking_turns
