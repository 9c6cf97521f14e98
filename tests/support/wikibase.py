"""Statements in Oxigraph, laid out as Wikidata's query service has them.

See https://www.mediawiki.org/wiki/Wikibase/Indexing/RDF_Dump_Format.
"""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, Store


class Namespace:
    def __init__(self, base):
        self.base = base

    def __getitem__(self, name):
        return NamedNode(f"{self.base}{name}")

    __getattr__ = __getitem__


WD = Namespace("http://www.wikidata.org/entity/")
WDT = Namespace("http://www.wikidata.org/prop/direct/")
P = Namespace("http://www.wikidata.org/prop/")
PS = Namespace("http://www.wikidata.org/prop/statement/")
PSV = Namespace("http://www.wikidata.org/prop/statement/value/")
PSN = Namespace("http://www.wikidata.org/prop/statement/value-normalized/")
PQ = Namespace("http://www.wikidata.org/prop/qualifier/")
WIKIBASE = Namespace("http://wikiba.se/ontology#")
SCHEMA = Namespace("http://schema.org/")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

UNKNOWN = NamedNode("http://www.wikidata.org/.well-known/genid/5f")
SECOND, MINUTE, HOUR = WD.Q11574, WD.Q7727, WD.Q25235
SECONDS_IN = {SECOND: 1, MINUTE: 60, HOUR: 3600}
_numbers = count(1_000_000_000)


@dataclass
class Quantity:
    amount: object
    unit: NamedNode


def text(words, language="en"):
    return Literal(words, language=language)


def day(iso_date):
    """A bare year or month is written as its first day."""
    return Literal(f"{iso_date.replace('-00', '-01')}T00:00:00Z", datatype=XSD.dateTime)


@dataclass
class Graph:
    store: Store = field(default_factory=Store)

    def __post_init__(self):
        self.state(WD.Q11424, (RDFS.label, text("film")), (WIKIBASE.sitelinks, 200))

    def state(self, subject, *statements):
        """A wdt: predicate makes a whole statement, of normal rank."""
        for predicate, value in statements:
            if predicate.value.startswith(WDT.base):
                self.claim(subject, predicate.value.removeprefix(WDT.base), value)
            else:
                self._add(subject, predicate, value)
        return subject

    def named(self, label, language="en"):
        return self.state(WD[f"Q{next(_numbers)}"], (RDFS.label, text(label, language)))

    def claim(self, item, name, value, rank="normal", qualifiers=()):
        """A value of None is Wikidata's "no value"."""
        statement = WD[f"statement/{next(_numbers)}"]
        self._add(item, P[name], statement)
        self._add(statement, WIKIBASE.rank, WIKIBASE[f"{rank.title()}Rank"])
        for qualifier, detail in qualifiers:
            self._add(statement, PQ[qualifier], detail)
        if value is None:
            self._add(statement, RDF.type, P[f"novalue/{name}"])
        else:
            self._add(statement, PS[name], value)
        if isinstance(value, Quantity):
            self._add(statement, PSV[name], self._node(value))
            if factor := SECONDS_IN.get(value.unit):
                in_seconds = Quantity(Decimal(value.amount) * factor, SECOND)
                self._add(statement, PSN[name], self._node(in_seconds))
        self._mark_best(item, name)

    def add_amount(self, item, name, amount, unit=SECOND):
        self.claim(item, name, Quantity(amount, unit))

    def link_article(self, item, title, language="en"):
        wiki = f"https://{language}.wikipedia.org/"
        self.state(
            NamedNode(f"{wiki}wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/:')}"),
            (SCHEMA.about, item),
            (SCHEMA.isPartOf, NamedNode(wiki)),
            (SCHEMA.name, text(title, language)),
        )

    def load(self, recorded):
        """An item as Wikidata's REST API gives it."""
        item = WD[recorded["id"]]
        for language, label in recorded["labels"].items():
            self._add(item, RDFS.label, text(label, language))
        for language, aliases in recorded["aliases"].items():
            self.state(item, *((SKOS.altLabel, text(each, language)) for each in aliases))
        self._add(item, WIKIBASE.sitelinks, len(recorded["sitelinks"]))
        for link in recorded["sitelinks"].values():
            self.state(NamedNode(link["url"]), (SCHEMA.about, item))
        for name, statements in recorded["statements"].items():
            for each in statements:
                details = [(q["property"]["id"], _value(q)) for q in each["qualifiers"]]
                qualifiers = [pair for pair in details if pair[1] is not None]
                self.claim(item, name, _value(each), each["rank"], qualifiers)

    def _add(self, subject, predicate, value):
        if isinstance(value, Quantity):
            value = Literal(str(value.amount), datatype=XSD.decimal)
        term = Literal(value) if isinstance(value, str | int) else value
        self.store.add(Quad(subject, predicate, term))

    def _node(self, quantity):
        node = NamedNode(f"http://www.wikidata.org/value/{next(_numbers)}")
        return self.state(
            node, (WIKIBASE.quantityAmount, quantity), (WIKIBASE.quantityUnit, quantity.unit)
        )

    def _objects(self, subject, predicate):
        return [quad.object for quad in self.store.quads_for_pattern(subject, predicate, None)]

    def _mark_best(self, item, name):
        """wdt: has the preferred statements if there are any, and otherwise the normal ones."""
        for value in self._objects(item, WDT[name]):
            self.store.remove(Quad(item, WDT[name], value))
        ranks = {s: self._objects(s, WIKIBASE.rank)[0] for s in self._objects(item, P[name])}
        has_preferred = WIKIBASE.PreferredRank in ranks.values()
        for statement, rank in ranks.items():
            if rank == (WIKIBASE.PreferredRank if has_preferred else WIKIBASE.NormalRank):
                for value in self._objects(statement, PS[name]):
                    self._add(item, WDT[name], value)


def _value(stated):
    if stated["value"]["type"] != "value":
        return UNKNOWN if stated["value"]["type"] == "somevalue" else None
    content = stated["value"]["content"]
    match stated["property"]["data_type"]:
        case "wikibase-item":
            return WD[content]
        case "time":
            return day(content["time"][1:11])
        case "quantity":
            return Quantity(content["amount"], WD[content["unit"].removeprefix(WD.base)])
        case "monolingualtext":
            return text(content["text"], content["language"])
    return str(content)
