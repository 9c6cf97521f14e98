import threading

from werkzeug import Client, Request, Response

from ratefive.web.middleware.turns import in_turn


def test_a_stuck_page_holds_up_neither_forms_nor_other_pages():
    entered, released = threading.Event(), threading.Event()

    @Request.application
    def app(request):
        if request.path == "/stuck":
            entered.set()
            released.wait()
        return Response("made")

    client = Client(in_turn(app))
    stuck = threading.Thread(target=client.get, args=("/stuck",))
    stuck.start()
    entered.wait()
    try:
        assert (client.get("/").text, client.post("/").text) == ("made", "made")
    finally:
        released.set()
        stuck.join()
