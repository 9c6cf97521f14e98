import threading
import time

from ratefive.web.worker import Slots


def test_a_newcomer_does_not_overtake_those_who_wait():
    slots, served = Slots(1), []

    def request(name):
        slots.acquire()
        served.append(name)
        slots.release()

    slots.acquire()
    for place, name in enumerate(("first", "second"), 1):
        threading.Thread(target=request, args=(name,)).start()
        while len(slots._waiting) < place:
            time.sleep(0.001)
    slots.release()
    request("newcomer")
    assert served == ["first", "second", "newcomer"]
