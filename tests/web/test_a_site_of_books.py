import re
import shutil

import pytest
from click.testing import CliRunner

from ratefive.cli import main
from ratefive.services.exploring.jobs import explore
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.data_sets import quietly
from tests.support.forms import post
from tests.support.pages import films_on, words_of

AS_IN_THE_DOCS = (
    "--items books.csv --noun book --scale 1-5 --item-column book_id "
    "--year-column original_publication_year --creator-column authors --train"
)
FANTASY = ("The Way of Kings", "The Name of the Wind", "The Final Empire", "The Eye of the World")


def load_books(home, source, *more):
    arguments = ["load", str(source), *AS_IN_THE_DOCS.split(), *more]
    return CliRunner().invoke(main, arguments, env={"RATEFIVE_HOME": str(home)})


@pytest.fixture(scope="module")
def books_app(tmp_path_factory, test_data):
    """All the books, but only the ratings of the best-known 1,500, so that training is quick."""
    home, unpacked = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("unpacked")
    shutil.unpack_archive(test_data / "goodbooks-10k.zip", unpacked)
    ratings = unpacked / "goodbooks-10k" / "ratings.csv"
    ratings.write_text("".join(ratings.read_text().splitlines(keepends=True)[:150_001]))
    assert "ratings of 10,000 books" in load_books(home, unpacked).stderr
    app = create_app(Settings(home=home))
    explore(app.extensions["site"], quietly)
    yield app
    app.extensions["site"].database.close()


def book(client, title):
    return client.get("/api/v1/films", query_string={"q": title}).json["films"][0]["id"]


def test_a_reader_of_epic_fantasy_is_offered_more_of_it(books_app):
    client = books_app.test_client()
    for title in (*FANTASY, "Assassin's Apprentice"):
        post(client, f"/films/{book(client, title)}/rate", stars=5)
    picks = client.get("/picks")
    assert len(films_on(picks, "pick")) == 5
    assert re.search(
        "By (Brandon Sanderson|Robert Jordan|Robin Hobb|Patrick Roth)", words_of(picks)
    )


def test_the_pages_speak_of_books(books_app):
    client = books_app.test_client()
    dune = book(client, "Dune")
    post(client, f"/films/{dune}/mark", kind="watchlist")
    paths = ("/", "/picks", f"/films/{dune}", "/search?q=zzzz", "/ratings?list=watchlist", "/gone")
    paths += ("/explore", "/explore/shelves", "/explore/taste", "/explore/data", "/profile")
    pages = " ".join(words_of(client.get(path)) for path in paths)
    for words in ("Rate five books", "Haven’t read it", "By Frank Herbert", "on your reading list"):
        assert words in pages
    assert not re.findall(
        r"(?i)\bfilms?\b|movie night|movielens|seen it|watchlist|trailer|directed|wikidata", pages
    )


def test_the_wrong_one_of_its_two_id_columns_is_refused(tmp_path, test_data):
    refusal = load_books(tmp_path, test_data / "goodbooks-10k.zip", "--id-column=book_id").stderr
    assert "ratings.csv, line 302: book_id 4 is not in the book_id column of books.csv" in refusal
