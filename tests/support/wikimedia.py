"""A loopback stand-in for Wikidata's query service, Wikipedia's Action API and GroupLens.

The queries are run by a real SPARQL engine, on statements in Wikidata's RDF layout.
"""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from rdflib import RDFS, SKOS, XSD, BNode, Graph, Literal, Namespace, URIRef

WD = Namespace("http://www.wikidata.org/entity/")
WDT = Namespace("http://www.wikidata.org/prop/direct/")
P = Namespace("http://www.wikidata.org/prop/")
PSV = Namespace("http://www.wikidata.org/prop/statement/value/")
PSN = Namespace("http://www.wikidata.org/prop/statement/value-normalized/")
WIKIBASE = Namespace("http://wikiba.se/ontology#")
SCHEMA = Namespace("http://schema.org/")
PREFIXES = {"wd": WD, "wdt": WDT, "p": P, "psv": PSV, "psn": PSN, "wikibase": WIKIBASE}
PREFIXES |= {"schema": SCHEMA, "rdfs": RDFS, "skos": SKOS, "xsd": XSD}
BLAZEGRAPH_ONLY = re.compile(r"hint:\w+ hint:\w+ \S+ \.|SERVICE wikibase:label \{.*?\}")

FILM, SERIES, DOLLAR, EURO = WD.Q11424, WD.Q5398426, WD.Q4917, WD.Q4916
POSTER = "https://upload.wikimedia.org/wikipedia/en/a/ab/Poster.jpg"


@dataclass
class Request:
    path: str
    fields: dict
    user_agent: str
    at: float


@dataclass
class StandIn:
    url: str = ""
    graph: Graph = field(default_factory=Graph)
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
            (RDFS.label, Literal(title, lang=more.get("language", "en"))),
            (WDT.P31, more.get("kind", FILM)),
            (WDT.P345, Literal(f"tt{9_000_000 + number}")),
            (WDT.P4947, Literal(str(700_000 + number))),
            (WDT.P577, Literal(f"{released}T00:00:00Z", datatype=XSD.dateTime)),
            (WIKIBASE.sitelinks, Literal(more.get("sitelinks", 1))),
        )
        if summary:
            article = f"{title} ({released[:4]} film)"
            self.link_article(item, article)
            self.add_page(article, f"Q{number}", summary, more.get("poster", POSTER))
        return item

    def link_article(self, item, title):
        wiki = URIRef("https://en.wikipedia.org/")
        name = Literal(title, lang="en")
        self.state(BNode(), (SCHEMA.about, item), (SCHEMA.isPartOf, wiki), (SCHEMA.name, name))

    def add_page(self, title, about, extract, poster=POSTER):
        self.pages[title] = {
            "pageid": len(self.pages) + 1,
            "extract": extract,
            "pageprops": {"wikibase_item": about},
            "thumbnail": {"source": poster, "width": 250, "height": 370},
        }

    def state(self, subject, *statements):
        for predicate, value in statements:
            self.graph.add((subject, predicate, value))
        return subject

    def named(self, label):
        item = WD[f"Q{10_000 + len(self.graph)}"]
        return self.state(item, (RDFS.label, Literal(label, lang="en")))

    def add_amount(self, item, name, amount, unit=None):
        """With no unit, an amount that is normalised to its base unit."""
        node = self.state(BNode(), (WIKIBASE.quantityAmount, Literal(amount, datatype=XSD.decimal)))
        if unit:
            self.state(node, (WIKIBASE.quantityUnit, unit))
        self.state(item, (P[name], self.state(BNode(), ((PSV if unit else PSN)[name], node))))

    def asked(self, text):
        return [each for each in self.requests if text in f"{each.path} {each.fields}"]

    def answer(self, request):
        self.requests.append(request)
        if reply := self.interfere(request):
            return reply
        if request.path in self.files:
            return 200, {}, self.files[request.path]
        if respond := {"/sparql": self._select, "/w/api.php": self._query}.get(request.path):
            return 200, {}, json.dumps(respond(request.fields)).encode()
        return 404, {}, b""

    def _select(self, fields):
        result = self.graph.query(BLAZEGRAPH_ONLY.sub("", fields["query"]), initNs=PREFIXES)
        reply = json.loads(result.serialize(format="json"))
        languages = re.search(r'wikibase:language "(.*?)"|$', fields["query"])[1]
        for row in reply["results"]["bindings"]:
            for name in [name for name in row if f"{name}Label" in reply["head"]["vars"]]:
                label = self._label(row[name]["value"], languages.split(","))
                row[f"{name}Label"] = {"type": "literal", "value": label}
        return reply

    def _label(self, value, languages):
        if not value.startswith(WD):
            return value
        labels = {each.language: each for each in self.graph.objects(URIRef(value), RDFS.label)}
        return next((labels[each] for each in languages if each in labels), value[len(WD) :])

    def _query(self, fields):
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
