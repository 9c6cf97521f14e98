"""A visitor of a real server, with cookies and a form's token."""

import requests

from tests.support.forms import csrf_token_in


class Visitor(requests.Session):
    def __init__(self, url, headers=(), trusting=True):
        super().__init__()
        self.url, self.verify, self.trust_env = url, trusting, False
        self.headers.update({"Referer": f"{url}/", **dict(headers)})

    def request(self, method, path, **options):
        options |= {"allow_redirects": False, "timeout": 120}
        return super().request(method, self.url + path, **options)

    def send_form(self, path, *, files=None, **fields):
        token = csrf_token_in(self.get("/account").text)
        return self.post(path, data={"csrf_token": token, **fields}, files=files)

    def rate(self, film_id=1):
        return self.send_form(f"/films/{film_id}/rate", stars=4)

    def upload(self, data, name="ratings.csv"):
        return self.send_form("/import", files={"file": (name, data)})
