"""gunicorn's threaded worker, changed so that slow clients hold up nobody else.

gunicorn reads and writes in a few threads, with no time limit. Here each request has a thread, and
`threads` is the number of slots for running the application. A request gives its slot back while it
waits for its client. The application still reads the body itself, so its limits apply at once.
"""

import errno
import logging
import os
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar

from gunicorn.http.message import Request
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import TConn, ThreadWorker

T = TypeVar("T")

LONGEST_SILENCE = 30.0  # seconds
SLOWEST_RATE = 500  # bytes a second; a slower client uses up its seconds of silence
# What the unfinished uploads and replies of one worker may hold in memory and temporary files. The
# largest isn't counted, as it may be the admin's data set, and small ones always go through.
MOST_BYTES_HELD = 200_000_000
SMALL_BYTES = 256_000

log = logging.getLogger(__name__)


def leave_slot(environ: Mapping[str, Any]) -> None:
    """For a request that mostly waits for another host. The rest of it runs outside the slots.

    It doesn't come back: those in the slots may be waiting for a lock that it holds.
    """
    if isinstance(client := environ.get("gunicorn.socket"), ClientSocket):
        client.leave_slot()


class Slots:
    """First come, first served. With a semaphore, newcomers overtake and some wait for seconds."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def acquire(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(turn := threading.Event())
        turn.wait()

    def release(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


class SlowClientWorker(ThreadWorker):  # type: ignore[misc]  # gunicorn has no type hints
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._slots = Slots(self.cfg.threads)
        self._bytes_held: dict[ClientSocket, int] = {}

    def get_thread_pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.worker_connections)  # it starts threads only as needed

    def enqueue_req(self, conn: TConn) -> None:
        if not isinstance(conn.sock, ClientSocket):
            conn.sock = ClientSocket(conn.sock, self._slots, self._bytes_held)
            conn.data_ready = True  # the socket does the waiting
        super().enqueue_req(conn)

    def handle(self, conn: TConn) -> bool:
        with conn.sock.one_request():
            keep_alive: bool = super().handle(conn)
        if not keep_alive:
            close_graceful(conn.sock)  # gunicorn would wait for the client in its only event loop
        return keep_alive

    def handle_request(self, req: Request, conn: TConn) -> Any:
        with conn.sock.in_a_slot():
            return super().handle_request(req, conn)


class ClientSocket(socket.socket):
    """Looks blocking to gunicorn, but waits outside its slot, and only for so long."""

    def __init__(
        self,
        accepted: socket.socket,
        slots: Slots,
        bytes_held: dict["ClientSocket", int],
    ) -> None:
        super().__init__(accepted.family, accepted.type, accepted.proto, accepted.detach())
        super().setblocking(False)
        self._slots, self._has_slot = slots, False
        self._bytes_held, self._received = bytes_held, 0
        self._seconds_left = LONGEST_SILENCE

    @contextmanager
    def one_request(self) -> Iterator[None]:
        self._received, self._seconds_left = 0, LONGEST_SILENCE
        try:
            yield
        finally:
            self._bytes_held.pop(self, None)

    @contextmanager
    def in_a_slot(self) -> Iterator[None]:
        self._slots.acquire()
        self._has_slot = True
        try:
            yield
        finally:
            self.leave_slot()

    def leave_slot(self) -> None:
        if self._has_slot:
            self._has_slot = False
            self._slots.release()

    def setblocking(self, flag: bool) -> None:
        """gunicorn switches to and fro for each request."""

    def recv(self, size: int, flags: int = 0) -> bytes:
        data = self._when_ready(select.POLLIN, partial(super().recv, size, flags))
        self._received += len(data)
        self._credit(len(data))
        return data

    def sendall(self, data: Any, flags: int = 0) -> None:
        rest = whole = memoryview(data)
        while rest:
            sent = self._when_ready(select.POLLOUT, partial(self.send, rest, flags), len(whole))
            self._credit(sent)
            rest = rest[sent:]

    def sendfile(self, file: Any, offset: int = 0, count: int | None = None) -> int:
        done = 0
        while count and done < count:  # gunicorn always gives one
            send = partial(os.sendfile, self.fileno(), file.fileno(), offset + done, count - done)
            if not (sent := self._when_ready(select.POLLOUT, send)):
                break  # the file has shrunk
            self._credit(sent)
            done += sent
        return done

    def _credit(self, byte_count: int) -> None:
        self._seconds_left = min(self._seconds_left + byte_count / SLOWEST_RATE, LONGEST_SILENCE)

    def _when_ready(self, event: int, transfer: Callable[[], T], reply_bytes: int = 0) -> T:
        while True:
            try:
                return transfer()
            except BlockingIOError:
                pass
            if self._seconds_left <= 0:
                self._drop("its client went quiet or was too slow")
            self._hold(self._received + reply_bytes)
            self._wait_for(event)

    def _hold(self, byte_count: int) -> None:
        if byte_count > SMALL_BYTES:
            self._bytes_held[self] = byte_count
            held = list(self._bytes_held.values())
            if sum(held) - max(held) > MOST_BYTES_HELD:
                self._drop("too many large uploads or replies are under way")

    def _wait_for(self, event: int) -> None:
        poll, started = select.poll(), time.monotonic()
        poll.register(self, event)
        if self._has_slot:
            self._slots.release()
        try:
            poll.poll(1000 * self._seconds_left)
            self._seconds_left -= time.monotonic() - started
        finally:
            if self._has_slot:
                self._slots.acquire()

    def _drop(self, cause: str) -> NoReturn:
        if self._received:  # browsers open connections that they never use
            log.warning("A request was dropped: %s.", cause)
        self._bytes_held.pop(self, None)
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)
        # An error, not an end of file, so that half a form is never taken for a whole one.
        raise ConnectionResetError(errno.ECONNRESET, cause)
