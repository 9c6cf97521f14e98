"""A poster from a media server, fit to be passed on from our own address."""

from typing import NamedTuple

import requests

from ratefive.domain.connections import ServiceError

WIDTH, HEIGHT = 400, 600  # at most: twice a card's size, for dense screens
MIMETYPES = ("image/jpeg", "image/png", "image/webp", "image/gif")  # not SVG, which can hold script


class Poster(NamedTuple):
    data: bytes
    mimetype: str


def poster_in(response: requests.Response, service: str) -> Poster:
    mimetype = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if mimetype not in MIMETYPES or not response.content:
        raise ServiceError(f"{service} sent something other than a picture for this poster.")
    return Poster(response.content, mimetype)
