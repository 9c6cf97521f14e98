import numpy as np
import pytest

from ratefive_models.content.mood_model import FEWEST_LABELLED
from ratefive_models.content.tfidf import RatingSummary
from ratefive_models.data import Description, Ratings
from ratefive_models.training import fit_content

FARCE = Description("", genres=("Comedy",), tags=("custard",), summary="A wedding goes wrong.")
HAUNTING = Description("", genres=("Horror",), tags=("attic",), summary="A ghost comes back.")
HALF = FEWEST_LABELLED // 2


def moods_of(film, each=HALF, fans_of=None):
    """Beside `each` funny farces and as many scary hauntings, which have their own fans."""
    kinds = [vars(FARCE) | {"moods": {"funny": 3}}, vars(HAUNTING) | {"moods": {"scary": 3}}]
    films = [*(Description(**kind) for kind in kinds for _ in range(each)), film]
    liked = np.zeros((40, len(films)), bool)
    liked[:20, :each] = liked[20:, each:-1] = True
    liked[:20, -1], liked[20:, -1] = fans_of is FARCE, fans_of is HAUNTING
    ratings = Ratings.from_triples(
        *liked.nonzero(), [5] * liked.sum(), person_count=40, film_count=len(films)
    )
    return fit_content(films, RatingSummary.of(ratings)).moods.of_film(len(films) - 1)


@pytest.mark.parametrize(("like", "mood"), [(FARCE, "funny"), (HAUNTING, "scary")])
@pytest.mark.parametrize("clue", ["genres", "tags", "summary", "audience"])
def test_any_one_clue_gives_a_film_without_labels_the_mood_of_its_like(like, mood, clue):
    if clue == "audience":
        moods = moods_of(Description("Plain"), fans_of=like)
    else:
        moods = moods_of(Description("Plain", **{clue: getattr(like, clue)}))
    assert moods[mood] == max(moods.values()) >= 2


def test_labels_stand_whatever_the_clues_say():
    assert moods_of(Description(**vars(FARCE) | {"moods": {"scary": 1}})) == {"scary": 1}


def test_a_film_of_which_nothing_is_known_has_no_moods():
    assert moods_of(Description("Plain")) == {}


def test_too_few_labelled_films_teach_nothing():
    assert moods_of(FARCE, each=HALF - 1) == {}
