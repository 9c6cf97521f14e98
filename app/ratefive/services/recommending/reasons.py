"""Why a film suits someone: the ratings that moved its score, and what those share with it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.domain.likeness import are_alike, in_common
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.domain.reasons import AGAINST, DOUBTS, FOR, GUESSES, Evidence, Reason, Writer
from ratefive.domain.wording import plural, stars_in_words, with_article, with_year, wording_for
from ratefive.services.catalogue.films import item_noun, own_films
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive_models import pipeline
from ratefive_models.data import LIKED_STARS, LOVED_STARS, History
from ratefive_models.ranking.explain import Influence

MOST_NAMED = 3
FEWEST_SURE_RATINGS = 3  # with fewer, a reason says that it has little to go on
HIGH_GRADE = 8
MANY_RATINGS = 50
# Below this, a film's page says what counts against the film.
DOUBTFUL_STARS = 3.0

# The ranker's column behind each blank. A blank is filled only where its column counts.
_COLUMNS = {"kind": "kind", "decade": "era", "moods": "mood", "equal_mood": "mood"} | {
    name: name for name in ("director", "lead", "language", "country", "mood", "fans")
}


@dataclass(frozen=True)
class Pick:
    film: Film
    predicted_stars: float
    because: list[Film]  # their films like it that did most to bring it; the reason's first
    reason: Reason


def forecast(site: Site, answers: Answers, film: Film, profile: Profile = NOBODY) -> Pick | None:
    """The stars that the person would give one film, and why, from all their `answers`.

    None if they have rated it or have rated nothing, or if it came after training.
    """
    model = model_in_service(site)
    history, rows = model.history(answers, profile), model.known_rows([film.id])
    if not (len(history.films) and len(rows)) or rows[0] in history.films:
        return None
    pick = model.recommender.pick(history, int(rows[0]), against_below=DOUBTFUL_STARS)
    against = pick.predicted_stars < DOUBTFUL_STARS
    return next(with_reasons(site, model, answers, history, [pick], against=against))


def with_reasons(
    site: Site,
    model: Model,
    answers: Answers,
    history: History,
    picks: Sequence[pipeline.Pick],
    *,
    against: bool = False,
    moods: Collection[str] = (),
) -> Iterator[Pick]:
    """The picks in the same order. No sentence has the pattern of one of the four before it."""
    rows = {pick.film for pick in picks} | {own.film for pick in picks for own in pick.influences}
    by_id = own_films(site, film_ids := model.ids_of(rows))
    films = {row: by_id[film_id] for row, film_id in zip(rows, film_ids, strict=True)}
    writer, noun = Writer(), item_noun(site)
    for pick in picks:
        film = films[pick.film]
        nameable = (each for each in pick.influences if site.offers(films[each.film]))
        alike = [each for each in nameable if are_alike(film, films[each.film])]
        because = [films[each.film] for each in alike]
        evidence = [
            _evidence(film, own, answers[own.id].stars or 0, influence, noun, moods)
            for own, influence in zip(because, alike, strict=True)
        ]
        if evidence:
            hedged = len(history.films) < FEWEST_SURE_RATINGS
            reason = writer.write(AGAINST if against else FOR, evidence, hedged=hedged)
            because.sort(key=lambda own: _title(own, film) != reason.title)
        else:
            blanks = _grounds_for_a_guess(model, film, pick, history, noun, moods)
            reason = writer.write(DOUBTS if against else GUESSES, [Evidence(blanks, 0)])
        yield Pick(film, pick.predicted_stars, because[:MOST_NAMED], reason)


def _evidence(
    film: Film, own: Film, stars: float, influence: Influence, noun: str, moods: Collection[str]
) -> Evidence:
    blanks = {
        name: value
        for name, value in in_common(film, own, noun, moods).items()
        if name not in _COLUMNS or _COLUMNS[name] in influence.columns
    }
    blanks["film"] = _title(own, film)
    blanks["stars"] = stars_in_words(stars)
    if stars >= LIKED_STARS:
        blanks["loved"] = "loved" if stars >= LOVED_STARS else "liked"
    if influence.by_audience and not (film.unrated or own.unrated):  # or it is only borrowed
        blanks["audience"] = ""
    return Evidence(blanks, influence.strength)


def _title(own: Film, beside: Film) -> str:
    return with_year(own.title, own.year) if own.title == beside.title else own.title


def _grounds_for_a_guess(
    model: Model,
    film: Film,
    pick: pipeline.Pick,
    history: History,
    noun: str,
    moods: Collection[str],
) -> Mapping[str, str]:
    content = model.recommender.content
    is_loved = content.similar.item_means[pick.film] >= LOVED_STARS
    holds = {
        "classic": is_loved and content.audience[pick.film] >= MANY_RATINGS,
        "taste": len(pick.influences) > 1,
        "profile": bool(history.groups) and not len(history.films),
        "rated": not film.unrated and not pick.influences,
        "acclaimed": (film.facts.regard or 0) >= HIGH_GRADE,
        "famous": (film.facts.seen or 0) >= HIGH_GRADE,
    }
    words = {"noun": noun, "nouns": plural(noun), "a_noun": with_article(noun)}
    words["seen"] = wording_for(noun).seen
    return in_common(film, film, noun, moods) | words | {name: "" for name in holds if holds[name]}
