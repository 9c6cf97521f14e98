import csv
import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive import starter
from ratefive.formats.titles import Title, parse_genres, parse_title


@pytest.mark.parametrize(
    ("listed", "title"),
    [
        ("Quiet Pier, The", "The Quiet Pier"),
        ("Avventura, L'", "L'Avventura"),
        ("Vitelloni, I", "I Vitelloni"),
        ("Crow, The: Wicked Prayer", "The Crow: Wicked Prayer"),
        ("Godfather: Part II, The", "The Godfather: Part II"),
        ("Good, the Bad and the Ugly, The", "The Good, the Bad and the Ugly"),
        ("Human Centipede II (Full Sequence), The", "The Human Centipede II (Full Sequence)"),
        ("Blind Side, The ", "The Blind Side"),
        ("Et Dieu&#8230;Créa la Femme", "Et Dieu…Créa la Femme"),
    ],
)
def test_titles_read_as_people_say_them(listed, title):
    assert parse_title(f"{listed} (1999)") == Title(title, 1999)


@pytest.mark.parametrize(
    "title",
    [
        "(500) Days of Summer",
        "Orbit 2049",
        "1984",
        "I, Robot",
        "Die, Mommie, Die",
        "I Love You, Man",
        "Frontière(s)",
        "Birdman: Or (The Unexpected Virtue of Ignorance)",
        "Bon Voyage, Charlie Brown (and Don't Come Back!)",
        "Rock&reggae",
    ],
)
def test_titles_that_only_look_odd_stay_whole(title):
    assert parse_title(f"{title} (2017)") == Title(title, 2017)
    assert parse_title(title) == Title(title, None)


@pytest.mark.parametrize(
    "ending",
    [" (2007)", "(2007)", " (2007) ", " (2007-)", " (2007-2009)", " (2007–2009)", " (2007) (V)"],
)
def test_every_spelling_of_the_year_is_read(ending):
    assert parse_title(f"Paper Moons{ending}") == Title("Paper Moons", 2007)


@pytest.mark.parametrize(
    ("listed", "title", "others"),
    [
        ("Seven (a.k.a. Se7en)", "Seven", ("Se7en",)),
        ("Postman, The (Postino, Il)", "The Postman", ("Il Postino",)),
        ("Hard 8 (a.k.a. Sydney, a.k.a. Hard Eight)", "Hard 8", ("Sydney", "Hard Eight")),
        ("Pier (aka Jetty) (Jetée, La)", "Pier", ("Jetty", "La Jetée")),
        ("Babies (Bébé(s))", "Babies", ("Bébé(s)",)),
        ("Piranha (Piranha)", "Piranha", ()),
    ],
)
def test_names_in_brackets_become_other_titles(listed, title, others):
    assert parse_title(f"{listed} (1995)") == Title(title, 1995, others)


def test_genres_have_one_spelling_and_no_placeholder():
    assert parse_genres("Children's|Film-Noir") == ("Children", "Film-Noir")
    assert parse_genres("(no genres listed)") == ()
    assert parse_genres("") == ()


def test_no_real_title_keeps_a_moved_article_an_alias_or_a_year():
    with zipfile.ZipFile(starter.RATINGS_ARCHIVE) as archive:
        text = archive.read(f"{starter.RATINGS_ARCHIVE.stem}/movies.csv").decode()
    titles = [parse_title(row["title"]) for row in csv.DictReader(io.StringIO(text))]
    names = [name for title in titles for name in (title.title, *title.other_titles)]
    leftover = re.compile(r", (The|An?|L[ae']|Les|Il|El|Der|Das)($|:)|a\.k\.a|\(\d{4}\)")

    assert len(titles) == 9125
    assert [name for name in names if leftover.search(name)] == []


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["(", ")", " ", ", The", "a.k.a. ", "(1999)", "X", ":"])))
def test_any_text_keeps_a_title(pieces):
    text = "".join(pieces)
    assert bool(parse_title(text).title) == bool(text.strip())
