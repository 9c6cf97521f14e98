"""A loopback stand-in for Wikidata's query service, Wikipedia's Action API and GroupLens.

The queries are run unchanged by a real SPARQL engine, on statements in Wikidata's RDF layout.
"""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import QueryResultsFormat

from tests.support.wikibase import RDFS, WD, WDT, WIKIBASE, Graph, day, text

FILM, SERIES, DOLLAR, EURO = WD.Q11424, WD.Q5398426, WD.Q4917, WD.Q4916
POSTER = "https://upload.wikimedia.org/wikipedia/en/a/ab/Poster.jpg"


@dataclass
class Request:
    path: str
    fields: dict
    user_agent: str
    at: float


@dataclass
class StandIn(Graph):
    url: str = ""
    searchable: dict = field(default_factory=dict)  # each film's title and year, by its item
    pages: dict = field(default_factory=dict)
    redirects: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    extracts_per_reply: int = 20
    # Given each request first. It may answer in the stand-in's place: (status, headers, body).
    interfere: object = lambda request: None

    @property
    def settings(self):
        return {
            "wikidata_url": f"{self.url}/sparql",
            "wikipedia_url": f"{self.url}/w/api.php",
            "movielens_url": f"{self.url}/movielens",
            "contact": "admin@example.org",
        }

    def add_film(self, number, title, released="1990-05-01", *, summary=None, **more):
        """Its IMDb id is that of the two camps' film with this number."""
        item = WD[f"Q{number}"]
        self.state(
            item,
            (RDFS.label, text(title, more.get("language", "en"))),
            (WDT.P31, more.get("kind", FILM)),
            (WDT.P345, f"tt{9_000_000 + number}"),
            (WDT.P4947, str(700_000 + number)),
            (WDT.P577, day(released)),
            (WIKIBASE.sitelinks, more.get("sitelinks", 1)),
        )
        if summary:
            article = f"{title} ({released[:4]} film)"
            self.link_article(item, article)
            self.add_page(article, f"Q{number}", summary, more.get("poster", POSTER))
        self.searchable[f"Q{number}"] = (title, released[:4])
        return item

    def add_page(self, title, about, extract, poster=POSTER):
        self.pages[title] = {
            "pageid": len(self.pages) + 1,
            "extract": extract,
            "pageprops": {"wikibase_item": about},
            "thumbnail": {"source": poster, "width": 250, "height": 370},
        }

    def asked(self, text):
        return [each for each in self.requests if text in f"{each.path} {each.fields}"]

    def answer(self, request):
        self.requests.append(request)
        if reply := self.interfere(request):
            return reply
        if request.path in self.files:
            return 200, {}, self.files[request.path]
        if respond := {"/sparql": self.select, "/w/api.php": self._query}.get(request.path):
            return 200, {}, json.dumps(respond(request.fields)).encode()
        return 404, {}, b""

    def select(self, fields):
        return json.loads(
            self.store.query(fields["query"]).serialize(format=QueryResultsFormat.JSON)
        )

    def _search(self, fields):
        terms = re.findall(r'(\w+:)?"(.*?)"', fields["gsrsearch"].casefold())
        pages = []
        for item, (title, year) in self.searchable.items():
            words = re.findall(r"[\w']+", title.casefold())
            within = {"intitle:": words, "": [*words, year], "hastemplate:": ["infobox film"]}
            if all(word in within[keyword] for keyword, word in terms):
                page = {"ns": 0, "title": title, "index": len(pages) + 1}
                pages.append(page | {"pageprops": {"wikibase_item": item}})
        in_no_order = pages[: int(fields["gsrlimit"])][::-1]
        return {"batchcomplete": True} | ({"query": {"pages": in_no_order}} if pages else {})

    def _query(self, fields):
        if fields.get("generator") == "search":
            return self._search(fields)
        asked = fields["titles"].split("|")
        normal = {title: title[0].upper() + title[1:].replace("_", " ") for title in asked}
        led_to = {title: self.redirects.get(title, title) for title in normal.values()}
        start = int(fields.get("excontinue", 0))
        end = start + self.extracts_per_reply
        pages = []
        for place, title in enumerate(dict.fromkeys(led_to.values())):
            page = {"ns": 0, "title": title} | self.pages.get(title, {"missing": True})
            if not start <= place < end:
                page.pop("extract", None)
            if start:  # the other modules are done
                page.pop("pageprops", None)
                page.pop("thumbnail", None)
            pages.append(page)
        query = {"pages": pages}
        for name, moves in (("normalized", normal), ("redirects", led_to)):
            if moved := [{"from": old, "to": new} for old, new in moves.items() if old != new]:
                query[name] = moved
        more = {"continue": {"excontinue": end, "continue": "||pageimages|pageprops"}}
        return {"query": query} | (more if end < len(pages) else {"batchcomplete": True})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(address.query or form))
        request = Request(address.path, fields, self.headers["User-Agent"], time.monotonic())
        status, headers, body = self.server.stand_in.answer(request)
        with suppress(ConnectionError):  # the client has given up, or was killed
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def standing_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.stand_in = StandIn(url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.stand_in
        finally:
            server.shutdown()
