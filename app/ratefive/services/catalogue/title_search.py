"""Ranks titles for what someone types: part of a name, with typos, perhaps with a year."""

import re
from typing import NamedTuple

import numpy as np

from ratefive.domain.title_keys import name_key, spellings, words
from ratefive.services.catalogue.title_index import TitleIndex, Vocabulary
from ratefive_models.data import Floats, Rows
from ratefive_models.topk import best

# The score for each way of matching. Popularity can reorder matches of one kind, but can't lift a
# partial match above a whole title.
WHOLE_TITLE = 1.15
SHORT_NAME = 1.09  # such as all that stands before a colon
WHOLE_TITLE_WITH_TYPOS = 0.95
START_OF_TITLE = 0.8
ALL_WORDS = 0.7
SHARE_OF_TITLE = 0.1
ONLY_THE_YEAR = 0.6
POPULARITY = 0.2
SAME_ARTICLE = POPULARITY  # so "The Heat" comes before "Heat", however well known that is
OTHER_TITLE_PENALTY = 0.04
RESPELT_PENALTY = 0.1
YEAR_BONUS = np.array([0.15, 0, -0.15])  # for the right year, one beside it, and any other

UNFINISHED_WORD = 0.9
MISSPELT_WORD = 0.8
WITHOUT_THE_NUMBER = 0.6  # "Rocky" is a poor answer to "Rocky 2"
LEAST_SHARE_OF_WORDS = 0.68  # lower forgives more, and finds more that nobody meant
MOST_WORDS = 12  # enough to tell any title; bounds the work
ROWS_PER_RESULT = 10  # are sorted, as one film can match under many names

_TITLE_AND_YEAR = re.compile(r"(?:(.*)[\s,(]|)[(\[]?((?:18|19|20)\d\d)[)\]]?", re.DOTALL)
_NUMBER = re.compile(r"\d+")


class TitleMatch(NamedTuple):
    film_id: int
    is_whole: bool
    is_begun: bool  # the title starts with what was typed, and goes on
    has_every_word: bool  # or is the whole title with a typo


def find(
    index: TitleIndex, text: str, count: int, among: Rows | None = None
) -> tuple[list[TitleMatch], bool]:
    """Best first, and whether the best is a close match. `among` has the only film ids to find."""
    barred = index.unlisted_rows
    if among is not None:
        barred = np.flatnonzero(~np.isin(index.film_ids, among, kind="table"))
    scores = _scores(index, text)
    scores[barred] = 0
    close = bool(scores.max(initial=0) >= ALL_WORDS * MISSPELT_WORD)
    # The number may be part of the title ("Orbit 2049") or its year: try it both ways.
    if dated := _TITLE_AND_YEAR.fullmatch(text):
        title, year = (dated[1] or "").strip(), int(dated[2])
        by_title = _scores(index, title) if title else ONLY_THE_YEAR * (index.years == year)
        by_title[barred] = 0
        rows = (by_title > 0).nonzero()[0]
        apart = np.minimum(np.abs(index.years[rows] - year), 2)
        scores[rows] = np.maximum(scores[rows], by_title[rows] + YEAR_BONUS[apart] * bool(title))
        close = close or bool((apart <= 1).any())
    rows = (scores > 0).nonzero()[0]
    totals = scores[rows] + POPULARITY * index.popularity[rows]
    totals -= OTHER_TITLE_PENALTY * index.is_other[rows]
    top = best(totals, np.arange(len(rows), dtype=np.int32), count * ROWS_PER_RESULT)
    key = name_key(text)
    begun = range(index.keys.equal_to(key).stop, index.keys.starting_with(key).stop)
    matches: dict[int, TitleMatch] = {}
    for row in rows[top].tolist():
        film_id, score = int(index.film_ids[row]), float(scores[row])
        is_begun = row in begun
        is_whole = score > WHOLE_TITLE_WITH_TYPOS and not is_begun
        matches.setdefault(film_id, TitleMatch(film_id, is_whole, is_begun, score >= ALL_WORDS))
    return list(matches.values())[:count], close


def _scores(index: TitleIndex, text: str) -> Floats:
    """One for each of the index's rows, and not positive where it doesn't match."""
    scores, *respelt = (_scores_as_written(index, each) for each in spellings(text))
    return np.maximum(scores, respelt[0] - RESPELT_PENALTY) if respelt else scores


def _scores_as_written(index: TitleIndex, text: str) -> Floats:
    all_words = words(text)
    key = "".join(all_words) or text
    typed = [word for word in all_words if sorted(word) != sorted("the")] or all_words
    scores = _scores_by_words(index, typed[:MOST_WORDS])
    for row, typos in _misspelt(key, index.keys):
        if _NUMBER.findall(key) == _NUMBER.findall(index.keys.texts[row]):
            scores[row] = max(scores[row], WHOLE_TITLE_WITH_TYPOS * (1 - typos / len(key) / 2))
    starting, whole = index.keys.starting_with(key), index.keys.equal_to(key)
    scores[starting] = np.maximum(scores[starting] + SHARE_OF_TITLE / 2, START_OF_TITLE)
    # "Alien: Resurrection" rivals "Alien" only if it is better known.
    for row, is_sure in index.by_short_name.get(key, ()):
        if is_sure and index.popularity[row] > index.popularity[whole].max(initial=-1):
            scores[row] = SHORT_NAME
    scores[whole] = WHOLE_TITLE
    if (with_article := name_key(text, keep_article=True)) != key:
        for row, (_, title) in enumerate(index.names[whole], start=whole.start):
            scores[row] += SAME_ARTICLE * (name_key(title, keep_article=True) == with_article)
    return scores


def _scores_by_words(index: TitleIndex, typed: list[str]) -> Floats:
    """By the share of the typed letters that a row's words hold, and the share of its words."""
    shares, by_word = np.zeros(len(index.names), np.float32), []
    letters = sum(map(len, typed))
    for place, word in enumerate(typed, start=1):
        credit = np.zeros(len(shares), np.float32)
        for at, _ in _misspelt(word, index.words):
            credit[index.rows_with(slice(at, at + 1))] = MISSPELT_WORD
        if place == len(typed):
            credit[index.rows_with(index.words.starting_with(word))] = UNFINISHED_WORD
        credit[index.rows_with(index.words.equal_to(word))] = 1
        shares += credit * (len(word) / letters)
        by_word.append(credit)
    scores = np.zeros(len(shares), np.float32)
    if len(rows := (shares >= LEAST_SHARE_OF_WORDS).nonzero()[0]):
        found = np.array([credit[rows] for credit in by_word])  # (typed, rows)
        of_title = np.minimum(found.sum(axis=0) / index.word_counts[rows], 1)
        scores[rows] = ALL_WORDS * shares[rows] + SHARE_OF_TITLE * of_title
        if numbers := [place for place, word in enumerate(typed) if word.isdigit()]:
            scores[rows[~found[numbers].all(axis=0)]] *= WITHOUT_THE_NUMBER
    return scores


def _misspelt(typed: str, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """Positions of the other texts that may have been meant, with the number of typos."""
    if len(typed) < 5 or typed.isdigit():
        return []
    return [each for each in vocabulary.near(typed, 1 if len(typed) < 10 else 2) if each[1]]
