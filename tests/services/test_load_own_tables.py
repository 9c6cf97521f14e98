import pytest

from ratefive.domain.errors import BadInputError
from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load
from ratefive.services.datasets.table_form import parse_pair
from ratefive.services.ratings import entries
from ratefive.store import data_sets
from tests.support.data_sets import film_id, quietly

ITEMS = (
    "id,title,year,by,shelves,blurb\n"
    'b-1,Selected Poems,1990.0,"Ann Reed, Bo Lund",Poetry; Nature,Short ones.\n'
    'NA,Selected Poems,1990-05-01,"Marsh, Ida",,\n'
    "007,The Long Way (Roads #1),-720,,,\n"
)
RATINGS = "user_id,item_id,rating\nann,b-1,10\nann,NA,1\nbo,7,4\nann\0 ,b-1,6\n"
OPTIONS = {"noun": "book", "scale": "1-10", "year_column": "year", "creator_column": "by"}


@pytest.fixture
def load_books(tmp_path):
    """Gives the site's items by the table's own ids."""

    def run(site, items=ITEMS, ratings=RATINGS, **options):
        (tmp_path / "items.csv").write_text(items)
        (tmp_path / "scores.csv").write_text(ratings)
        pair = parse_pair(tmp_path / "items.csv", OPTIONS | options)
        loaded = load(site, tmp_path / "scores.csv", quietly, pair)
        with site.database.reading() as connection:
            listings = data_sets.all_listings(connection, loaded.id)
        return {
            own: films.film(site, each.movie_id) for each in listings for own in each.source_ids
        }

    return run


def test_items_come_with_what_the_named_columns_say(empty_site, load_books):
    books = load_books(empty_site, genres_column="Shelves", summary_column="blurb")
    poems = books["b-1"]
    assert (poems.year, poems.genres) == (1990, ("Poetry", "Nature"))
    assert (poems.facts.directors, poems.facts.summary) == (("Ann Reed", "Bo Lund"), "Short ones.")
    assert (books["NA"].year, books["NA"].facts.directors) == (1990, ("Marsh, Ida",))
    assert (books["7"].title, books["7"].year) == ("The Long Way (Roads #1)", None)


def test_the_scale_becomes_stars_and_the_later_of_two_ratings_counts(empty_site, load_books):
    books = load_books(empty_site)
    means = [films.crowd(empty_site, books[own].id).mean for own in ("b-1", "NA", "7")]
    assert means == [3, 0.5, 2]


def test_namesakes_stay_apart_and_keep_their_ids_across_loads(empty_site, load_books):
    first = load_books(empty_site)
    header, *rows = ITEMS.splitlines(keepends=True)
    again = load_books(empty_site, "".join([header, "new,Selected Poems,1990,,,\n", *rows[::-1]]))
    assert len({book.id for book in again.values()}) == 4
    assert all(again[own].id == book.id for own, book in first.items())


def test_another_tables_item_with_the_same_id_is_another_item(empty_site, load_books):
    first = load_books(empty_site)
    other = load_books(empty_site, ITEMS.replace("The Long Way (Roads #1)", "Salt"))
    games = load_books(empty_site, noun="game")
    assert len({first["7"].id, other["7"].id, games["7"].id}) == 3
    assert load_books(empty_site)["7"] == first["7"]


def test_ratings_of_films_are_kept_but_are_not_among_the_five_books(camps_site, load_books):
    amber = film_id(camps_site, 1)
    entries.rate(camps_site, "ada", amber, 4)
    book = load_books(camps_site)["7"].id
    entries.rate(camps_site, "ada", book, 5)
    assert entries.answers(camps_site, "ada")[amber].stars == 4
    assert [film.id for film in entries.latest_for_picks(camps_site, "ada")] == [book]
    assert entries.ratings_to_go(camps_site, "ada") == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scale": "1-5"}, "scores.csv, line 2: rating '10' is not between 1 and 5"),
        ({"scale": ""}, "Give the scale"),
        ({"scale": "5-1"}, "Give the scale"),
        ({"noun": "<b>"}, "The noun must be"),
        ({"item_column": "isbn"}, "scores.csv has no header line with .*isbn"),
        ({"time_column": "when"}, "scores.csv has no header line with .*when"),
        ({"summary_column": "plot"}, "items.csv has no header line with .*plot"),
        ({"year_column": "by"}, "items.csv, line 2: by 'Ann Reed, Bo Lund' is not a year"),
        ({"items": ITEMS + "7,Salt\n"}, "items.csv, line 5: id 7 is already another book's"),
        ({"ratings": RATINGS + "bo,b-9,4\n"}, "line 6: item_id b-9 is not in the id column"),
        ({"ratings": RATINGS + " ,b-1,4\n"}, "line 6: user_id is missing"),
    ],
)
def test_a_wrong_table_or_option_is_refused_with_the_cause(
    empty_site, load_books, changes, message
):
    with pytest.raises(BadInputError, match=message):
        load_books(empty_site, **changes)
