import re

from sqlalchemy import func, select

from tests.support.forms import post
from tests.support.pages import films_on


def five(client, address="/picks"):
    return films_on(client.get(address), "pick")


def key_of(client):
    with client.session_transaction() as session:
        return session["visitor"]


def private_address(client):
    post(client, "/export/lists/renew")
    return re.search(r"/lists/[\w-]{20,}", client.get("/export").text)[0]


def rows_in(site, table):
    with site.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))
