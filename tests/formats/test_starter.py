import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import click
import pytest

from ratefive import starter
from ratefive.formats.movielens import read_data_set
from ratefive.starter.rebuild import Distribution, download


@pytest.fixture(scope="module")
def release():
    return read_data_set(starter.RATINGS_ARCHIVE)


@pytest.fixture(scope="module")
def facts():
    return starter.read_facts()


def test_the_ratings_are_the_whole_2016_release_with_its_terms(release):
    assert (len(release.values), len(release.people), len(release.films)) == (100_004, 671, 9125)
    assert release.scale == (0.5, 5)
    with zipfile.ZipFile(starter.RATINGS_ARCHIVE) as archive:
        assert b"Usage License" in archive.read(f"{release.name}/README.txt")


def test_facts_attach_to_most_films_by_imdb_id(release, facts):
    assert sum(film.imdb_id in facts for film in release.films) == 7674
    assert facts["tt0034583"].directors == ("Michael Curtiz",)
    assert facts["tt0034583"].runtime == 102


def test_a_name_with_a_comma_stays_one_name(facts):
    names = {name for film in facts.values() for name in (*film.cast, *film.studios)}
    assert any(name.endswith(", Jr.") for name in names)
    assert not names & {"Jr.", "Sr.", "Inc.", ""}


def test_impossible_values_are_left_out(facts):
    assert min(film.runtime for film in facts.values() if film.runtime) >= 5
    assert min(film.revenue for film in facts.values() if film.revenue) >= 1000


def test_a_film_wins_over_its_later_cut(facts):
    assert facts["tt0078788"].other_titles == ("Apocalypse Now",)


@pytest.fixture
def index_url(tmp_path):
    """A package index on loopback that holds one file."""
    (tmp_path / "films-1.tar.gz").write_bytes(b"films")
    (tmp_path / "films").mkdir()
    (tmp_path / "films/index.html").write_text('<a href="../films-1.tar.gz#sha256=0">films</a>')
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_rebuild_takes_a_package_only_with_the_right_checksum(index_url):
    source = Distribution("films", "films-1.tar.gz", hashlib.sha256(b"films").hexdigest())
    assert download(source, index_url) == b"films"
    with pytest.raises(click.ClickException, match="wrong checksum"):
        download(replace(source, sha256="0" * 64), index_url)
