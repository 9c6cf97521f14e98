"""Finding the forms that a visitor can reach, by following links."""

from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit


@dataclass
class Form:
    """A form that posts, as one of its buttons sends it."""

    action: str
    fields: dict
    blanks: list  # the names of the fields that a person must fill in

    def send(self, client, **fields):
        return client.post(self.action, data=self.fields | fields)


class Page(HTMLParser):
    def __init__(self, client, address):
        super().__init__()
        self.address, self.links, self.forms, self._form = address, [], [], None
        with client.get(address) as response:
            if response.mimetype == "text/html":
                self.feed(response.text)

    def form(self, ending):
        return next(form for form in self.forms if form.action.endswith(ending))

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        name, value, kind = given.get("name"), given.get("value") or "", given.get("type")
        if tag == "a" and given.get("href", "").startswith("/"):
            self.links.append(given["href"].partition("#")[0])
        elif tag == "form":
            action = urljoin(self.address, given.get("action", ""))
            self._form = Form(action, {}, []) if given.get("method") == "post" else None
        elif self._form is None:
            return
        elif tag == "button":
            form = self._form
            fields = form.fields | ({name: value} if name else {})
            self.forms.append(Form(given.get("formaction", form.action), fields, form.blanks))
        elif tag == "input" and kind == "radio":
            self._form.fields.setdefault(name, value)
        elif tag == "input" and name and kind != "checkbox":
            self._form.fields[name] = value
            if not value and "required" in given:
                self._form.blanks.append(name)


def endpoint_of(client, address, method):
    return client.application.url_map.bind("").match(urlsplit(address).path, method)[0]


def forms_within_reach(client, *addresses):
    """One for each route, by its endpoint. Of pages that are alike, only the first is read."""
    waiting, read, forms = list(addresses), set(), {}
    for address in waiting:
        query = dict(parse_qsl(urlsplit(address).query))
        kind = (endpoint_of(client, address, "GET"), *query)
        if kind not in read:
            read.add(kind)
            page = Page(client, address)
            waiting += page.links
            for form in page.forms:
                forms.setdefault(endpoint_of(client, form.action, "POST"), form)
    return forms
