"""Those who make films: found by name, and with their films ranked for a visitor."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ratefive.domain.entries import Answers
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.paging import Paging
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.services.catalogue.films import check_search_text, film, films_in_order, item_noun
from ratefive.services.catalogue.wishes import NEGATIONS
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.content.search_index import LONGEST_KEY, SearchIndex, person_key
from ratefive_models.content.search_words import STOP_WORDS
from ratefive_models.data import Floats, Rows

FILMS_ON_A_PAGE = 30
MOST_WORDS_IN_A_NAME = 4
MOST_SURNAMES_TRIED, MOST_WORDS_WITH_A_SURNAME = 4, 5  # bound the work
LETTERS_TO_GUESS_FROM = 6  # an unfinished or misspelt name needs this many
# In stars, on a person's page. Predictions for little-known films are all near the average.
STARS_FOR_FAME, STARS_FOR_PART = 0.1, 0.6


@dataclass(frozen=True)
class PersonPage:
    name: str
    new: list[Film]  # best first
    known: list[Film]  # seen or turned down; they follow all the new ones
    number: int
    page_count: int


def page(
    site: Site,
    name: str,
    answers: Answers,
    profile: Profile = NOBODY,
    number: int = 1,
) -> PersonPage:
    check_search_text(name)
    model, key = model_in_service(site), person_key(name)
    rows, parts = model.search.credits.having(key)
    if not key or not len(rows):
        raise NotFoundError(f"No {item_noun(site)} here names “{name}”.")
    scores = model.recommender.predict(model.history(answers, profile), rows)
    scores = scores + STARS_FOR_FAME * model.search.fame[rows] + STARS_FOR_PART * parts
    done = model.done_with(answers)
    ranked = rows[np.lexsort((-scores, done[rows]))]
    ranked = ranked[model.listed[ranked]]
    paging = Paging.of(len(ranked), number, FILMS_ON_A_PAGE)
    shown = ranked[paging.start :][:FILMS_ON_A_PAGE]
    films, new_count = films_in_order(site, model.ids_of(shown)), int((~done[shown]).sum())
    name = _as_credited(site, model, key, rows) or name
    return PersonPage(name, films[:new_count], films[new_count:], paging.number, paging.page_count)


def name_of(site: Site, model: Model, person: int) -> str | None:
    key = model.search.credits.keys[person].decode(errors="ignore")
    return _as_credited(site, model, key, model.search.credits.at(person)[0])


def named(index: SearchIndex, words: Sequence[str]) -> int | None:
    """The best-known person with this full name or surname, as a place in the index's credits."""
    return _best_known(*index.names.having("".join(words)))


def named_within(index: SearchIndex, words: Sequence[str]) -> tuple[int, list[str]] | None:
    """Someone whose full name is among these words, and the other words."""
    for length in range(min(MOST_WORDS_IN_A_NAME, len(words)), 1, -1):
        for start in range(len(words) - length + 1):
            name = words[start : start + length]
            is_in_full = len(index.credits.having(" ".join(name))[0]) > 0
            is_wanted = NEGATIONS.isdisjoint(words[:start][-1:])
            if is_in_full and is_wanted and (person := named(index, name)) is not None:
                return person, [*words[:start], *words[start + length :]]
    return None


def without_filler(words: Sequence[str]) -> list[str]:
    """A negation stays, as it turns the meaning round."""
    return [word for word in words if word not in STOP_WORDS or word in NEGATIONS]


def surnames_within(index: SearchIndex, words: list[str]) -> list[tuple[int, list[str], list[str]]]:
    """The best-known people whose surname opens or ends these words, with it and the rest."""
    words = without_filler(words)
    if len(words) > MOST_WORDS_WITH_A_SURNAME:
        return []
    found = []
    for length in range(1, min(MOST_WORDS_IN_A_NAME, len(words))):
        splits = [(words[:length], words[length:])]
        if words[-length - 1] not in NEGATIONS:
            splits.append((words[-length:], words[:-length]))
        for name, rest in splits:
            people, fames = (each.tolist() for each in index.names.having("".join(name)))
            if not people and length == 1 and (person := guessed(index, name)) is not None:
                people, fames = [person], [0]
            found += [(fame, each, name, rest) for each, fame in zip(people, fames, strict=True)]
    return [each[1:] for each in nlargest(MOST_SURNAMES_TRIED, found)]


def guessed(index: SearchIndex, words: Sequence[str]) -> int | None:
    """The best known whose name begins like this, or has one typo after its first two letters."""
    typed = "".join(words)
    if len(typed) < LETTERS_TO_GUESS_FROM:
        return None
    names = index.names.keys_starting_with(typed[:2])
    near = process.extract(typed, names, scorer=OSA.distance, score_cutoff=1, limit=None)
    found = [index.names.starting_with(typed), *(index.names.having(name) for name, *_ in near)]
    return _best_known(*map(np.concatenate, zip(*found, strict=True)))


def _best_known(people: Rows, fame: Floats) -> int | None:
    return int(people[fame.argmax()]) if len(people) else None


def _as_credited(site: Site, model: Model, key: str, rows: Rows) -> str | None:
    """The index keeps no capitals or accents, so the spelling comes from one of their films."""
    facts = film(site, int(model.film_ids[rows[model.search.fame[rows].argmax()]])).facts
    names = (*facts.directors, *facts.cast, *facts.writers)
    cut = key.encode()[:LONGEST_KEY]
    return next((each for each in names if person_key(each).encode()[:LONGEST_KEY] == cut), None)
