"""Using the visitor's pages through Flask's test client."""

import html
import re

from tests.support.data_sets import film_id
from tests.support.forms import post


def films_on(response, kind):
    """The ids of the page's cards, picks or rows, in order."""
    assert response.status_code == 200
    return [int(each) for each in re.findall(rf'class="{kind}" data-film="(\d+)"', response.text)]


def address_of(response):
    """Where the page's forms lead back to."""
    return html.unescape(re.search(r'data-address="([^"]*)"', response.text)[1])


def words_of(response):
    return _words_in(response.text)


def _words_in(markup):
    without_covers = re.sub(r"<svg.*?</svg>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", without_covers)).split())


def film(client, movielens_id):
    return film_id(client.application.extensions["site"], movielens_id)


def rate(client, stars_by_movielens_id):
    """Returns the answer to the last rating."""
    for movielens_id, stars in stars_by_movielens_id.items():
        response = post(client, f"/films/{film(client, movielens_id)}/rate", stars=stars)
        assert response.status_code == 303
    return response


def press_undo(client, response):
    action, form = re.search(
        r'id="toast".*?action="([^"]+)"(.*?)</form>', response.text, re.DOTALL
    ).groups()
    fields = {k: html.unescape(v) for k, v in re.findall(r'name="(\w+)" value="([^"]*)"', form)}
    return client.post(action, data=fields, follow_redirects=True)


def follow(client, response, words):
    """Follows the one link that begins with these words."""
    (address,) = (
        address
        for address, inside in re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', response.text)
        if _words_in(inside).startswith(words)
    )
    return client.get(html.unescape(address))
