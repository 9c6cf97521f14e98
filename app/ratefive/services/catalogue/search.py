"""The one search box: titles first, then people, moods and plots."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ratefive.services.catalogue import films, people, plot_search, title_search, wishes
from ratefive.services.catalogue.films import SearchResult
from ratefive.services.catalogue.title_index import TitleIndex
from ratefive.services.catalogue.title_search import TitleMatch
from ratefive.services.connections import library
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import usable_model
from ratefive_models.content.moods import CLEARLY
from ratefive_models.content.search_index import DIRECTING_OR_LEAD
from ratefive_models.content.search_words import STOP_WORDS, plain_words, stem
from ratefive_models.data import Floats, Mask
from ratefive_models.topk import best, films_left

BEGUN_TITLES = 2  # precede a name or a mood: "dark" may be on its way to "Dark City"
# For a mood, beside its degree from 1 to 3. Higher gives the same famous films for every mood.
FAME, REGARD = 0.25, 0.25
MISSED_WISH = 4.0  # one in three may be missed, but films that meet every wish come first
MOST_WISHES = 8  # bounds the work
LEADING_PART = 100.0  # so these come before all other parts
WORDS_OF_A_STORY = 2  # beside so many other words, "war" or "sad" is a word like them, not a filter
WISH_IN_A_PLOT = 0.5  # for each degree, beside BM25's score

_LIKE = re.compile(
    r"(?:\b(?:films?|movies?|(?:some|any)thing|more) like|\bsimilar to) (.+)", re.IGNORECASE
)


class Certainty(Enum):
    """That the words mean something other than a title."""

    SURE = auto()  # a name or a mood
    LIKELY = auto()  # a plot that fits well, or nearly a full name
    GUESS = auto()


@dataclass(frozen=True)
class Hits:
    film_ids: list[int]  # best first
    certainty: Certainty
    person: int | None = None


NO_HITS = Hits([], Certainty.GUESS)


def find(site: Site, text: str, count: int = 20, in_library: bool | None = None) -> SearchResult:
    films.check_search_text(text)
    model, text, age = usable_model(site), text.strip(), site.age_limit
    if not text or model is None:
        return films.search(site, text if age is None else "", count)
    searched = films.catalogue(site)
    model = model.seen_in(library.view(site))
    hits, by_title = rank(model, searched.titles, text, count, age, in_library)
    limited_by_age = False
    if age is not None:
        for_anyone, is_title = rank(model, searched.titles, text, count, None, in_library)
        if is_title or for_anyone.certainty is not Certainty.GUESS:
            limited_by_age = not set(for_anyone.film_ids[:1]) <= set(hits.film_ids)
    return SearchResult(
        films.films_in_order(site, hits.film_ids),
        close=by_title or hits.certainty is not Certainty.GUESS,
        last_year=searched.last_year,
        by_title=by_title,
        person=None if hits.person is None else people.name_of(site, model, hits.person),
        limited_by_age=limited_by_age,
    )


def rank(
    model: Model,
    index: TitleIndex,
    text: str,
    count: int,
    age: int | None,
    in_library: bool | None = None,
) -> tuple[Hits, bool]:
    """All that was found, and whether any title is close."""
    allowed = model.listed & model.facets.suiting(age) & model.by_library(in_library)
    among = None if age is None and in_library is None else model.film_ids[allowed]
    titles, by_title = title_search.find(index, text, count, among)
    if text.isdigit():  # a year, which the search of titles answers
        hits = NO_HITS
    elif (row := _film_to_be_like(model, index, text)) is not None:
        alike = model.recommender.content.similar.to(row, count, allowed)
        hits = Hits(model.ids_of(alike), Certainty.SURE) if len(alike) else NO_HITS
    else:
        hits = _with_surnames(model, plain_words(text), allowed, count)
    ahead = _ahead_of(model, hits, titles)
    film_ids = [*ahead, *hits.film_ids, *(each.film_id for each in titles)]
    return replace(hits, film_ids=list(dict.fromkeys(film_ids))[:count]), by_title


def _film_to_be_like(model: Model, index: TitleIndex, text: str) -> int | None:
    """The row of the film that is named in "films like Inception"."""
    asked = _LIKE.search(text)
    titles = title_search.find(index, asked[1], 1)[0] if asked else []
    rows = model.known_rows(each.film_id for each in titles if each.has_every_word)
    return int(rows[0]) if model.listed[rows].any() else None


def _ahead_of(model: Model, hits: Hits, titles: list[TitleMatch]) -> list[int]:
    def yields_to_a_person(title: TitleMatch) -> bool:
        """As a documentary with someone's name in its title does to their famous films."""
        if hits.person is None:
            return False
        row, theirs = model.rows_of([title.film_id, hits.film_ids[0]])
        return bool(row >= 0 and model.search.fame[row] < model.search.fame[theirs])

    if hits.certainty is Certainty.SURE:
        begun = [each for each in titles if each.is_begun and not yields_to_a_person(each)]
        titles = [each for each in titles if each.is_whole] + begun[:BEGUN_TITLES]
    elif hits.certainty is Certainty.LIKELY:
        titles = [each for each in titles if each.has_every_word]
    else:
        titles = [each for each in titles if each.has_every_word or not yields_to_a_person(each)]
    return [each.film_id for each in titles]


def _with_surnames(model: Model, words: list[str], allowed: Mask, count: int) -> Hits:
    """A surname that is also a common word, such as "Stone", counts only if no plot fits well."""
    hits = _beyond_titles(model, words, allowed, count)
    if hits.certainty is Certainty.SURE or people.named_within(model.search, words):
        return hits
    for person, name, rest in people.surnames_within(model.search, words):
        if hits.certainty is Certainty.GUESS or _is_mostly_a_name(model, person, name):
            theirs = _films_of(model, person, rest, allowed, count)
            if theirs.certainty is not Certainty.GUESS:
                return replace(theirs, certainty=Certainty.LIKELY)
    return hits


def _beyond_titles(model: Model, words: list[str], allowed: Mask, count: int) -> Hits:
    index = model.search
    if within := people.named_within(index, words):
        hits = _films_of(model, *within, allowed, count)
        if hits.film_ids:
            return hits
    described = _described(model, words, allowed, count)
    if described.certainty is Certainty.SURE:
        return described
    dates = [word for word in words if wishes.date(word)]
    name = [word for word in words if word not in dates]
    for own in (name, people.without_filler(name)):  # the second for "films by Kubrick"
        person = people.named(index, own)
        if person is not None and _is_mostly_a_name(model, person, own):
            return _films_of(model, person, dates, allowed, count)
    if not described.film_ids and dates:  # "1917 war" tells when it is set
        described = _described(model, words, allowed, count, with_years=False)
    person = people.guessed(index, name)
    if person is None or (
        described.film_ids and not (len(name) > 1 and _is_mostly_a_name(model, person, name))
    ):
        return described
    hits = _films_of(model, person, dates, allowed, count)
    certainty = Certainty.LIKELY if len(name) > 1 else Certainty.GUESS
    return replace(hits, certainty=certainty) if hits.film_ids else described


def _is_mostly_a_name(model: Model, person: int, words: list[str]) -> bool:
    """True of "Kubrick", but not of "train", though somebody may be called that."""
    index = model.search
    own, parts = index.credits.at(person)
    mentions = min((index.plots.having(stem(word))[0] for word in words), key=len)
    return bool(np.exp(index.fame[own]) @ parts >= np.exp(index.fame[mentions]).sum() / 2)


def _films_of(model: Model, person: int, words: list[str], allowed: Mask, count: int) -> Hits:
    """Other words narrow them down, as in "Ida Roe comedy" or "Ida Roe and Max Orr"."""
    rows, parts = model.search.credits.at(person)
    theirs = np.zeros_like(allowed)
    theirs[rows] = allowed[rows]
    if STOP_WORDS.issuperset(words):
        scores = model.search.fame.copy()
        scores[rows] += np.where(parts == DIRECTING_OR_LEAD, LEADING_PART, parts)
        hits = Hits(model.ids_of(best(scores, films_left(theirs), count)), Certainty.SURE)
    else:
        hits = _beyond_titles(model, words, theirs, count)
    return replace(hits, person=person) if hits.film_ids else NO_HITS


def _described(
    model: Model, words: list[str], allowed: Mask, count: int, *, with_years: bool = True
) -> Hits:
    wished, left = wishes.read(model, words, with_years=with_years)
    degrees = np.array([wish.degrees(model) for wish in wished[:MOST_WISHES]], np.float32)
    if plot := [stem(word) for word in left if word not in STOP_WORDS]:
        if len(plot) >= WORDS_OF_A_STORY:
            plot = [stem(word) for word in words if word not in STOP_WORDS]
        else:
            allowed = allowed & degrees.all(axis=0)
        scores, is_clear = plot_search.score(model.search, plot)
        scores += WISH_IN_A_PLOT * np.minimum(degrees, CLEARLY).sum(axis=0)
        rows = best(scores, films_left(allowed & np.isfinite(scores)), count)
        return Hits(
            model.ids_of(rows), Certainty.LIKELY if is_clear[rows].any() else Certainty.GUESS
        )
    if not wished:
        return NO_HITS
    missed = (degrees == 0).sum(axis=0)
    scores = degrees.mean(axis=0) - MISSED_WISH * missed + _standing(model)
    rows = best(scores, films_left(allowed & (missed <= len(degrees) // 3)), count)
    return Hits(model.ids_of(rows), Certainty.SURE) if len(rows) else NO_HITS


def _standing(model: Model) -> Floats:
    return FAME * model.search.fame + REGARD * model.recommender.content.grades.regard
