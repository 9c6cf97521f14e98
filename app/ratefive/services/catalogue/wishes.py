"""Reads the moods, genres, languages and dates in everyday words: "slow sad 90s sci-fi"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from ratefive.services.training.model import Model
from ratefive_models.content.moods import A_TOUCH, CLEARLY
from ratefive_models.content.search_words import plain_words
from ratefive_models.data import Floats

# Each label is also asked for by its own name.
MOOD_WORDS = {
    "funny": "hilarious, laugh, laughs, laugh out loud, silly, goofy, witty, humour, humor",
    "satirical": "satire, parody, spoof",
    "quirky": "offbeat, eccentric, whimsical, oddball",
    "light": "lighthearted, light hearted, fun, easy, easygoing, breezy, mindless, "
    "romcom, romcoms, rom com",
    "cosy": "cozy, comfort, comforting, comfy, warm, gentle, wholesome, relaxing, rainy day, sweet",
    "uplifting": "feel good, feelgood, happy, cheerful, cheer me up, heartwarming, heart warming, "
    "inspiring, inspirational, hopeful, joyful",
    "magical": "enchanting",
    "romantic": "date night, love story, romcom, romcoms, rom com",
    "moving": "sad, cry, tearjerker, tear jerker, emotional, touching, heartbreaking, weepy",
    "melancholic": "melancholy, wistful, bittersweet",
    "slow": "slow burn, slow paced, quiet, calm, meditative, contemplative",
    "cerebral": "thought provoking, thoughtful, philosophical, smart, clever, intelligent, deep",
    "surreal": "weird, strange, bizarre, trippy, dreamlike, dreamy",
    "twisty": "twist, twists, plot twist, twist ending, mind bending, mindbending",
    "tense": "suspense, suspenseful, gripping, intense, nail biting, edge of your seat",
    "scary": "creepy, spooky, frightening, terrifying, eerie",
    "dark": "bleak, disturbing, depressing, grim, black comedy",
    "gritty": "raw, realistic",
    "violent": "violence, gory, gore, bloody, brutal",
    "exciting": "thrilling, fast, fast paced, action packed, adrenaline",
    "epic": "sweeping, epics",
    "stylish": "beautiful, gorgeous, visually stunning, slick",
}
GENRE_WORDS = {
    "Animation": "animated, cartoon, cartoons, anime",
    "Children": "childrens, kids, family friendly, for the family",
    "Comedy": "comedies, black comedy, romcom, romcoms, rom com",
    "Documentary": "documentaries",
    "Drama": "dramas",
    "Film-Noir": "noir",
    "Musical": "musicals",
    "Mystery": "mysteries, whodunit, whodunnit",
    "Romance": "romances, romcom, romcoms, rom com",
    "Sci-Fi": "scifi, science fiction",
    "Thriller": "thrillers",
    "Western": "westerns",
}
# A film is of such a genre as far as it has the mood: many a drama is also listed as a comedy.
GENRE_MOODS = {"Comedy": "funny", "Romance": "romantic", "Horror": "scary", "Thriller": "tense"}
LANGUAGE_WORDS = {"Hindi": "bollywood, indian", "Japanese": "anime", "Mandarin": "chinese"}
DECADE_WORDS = "twenties thirties forties fifties sixties seventies eighties nineties".split()  # noqa: SIM905
NEGATIONS = frozenset({"no", "not", "non", "nothing", "without"})
LONGEST_PHRASE = 4

_DECADE = re.compile(r"(19|20)?([0-9]0)s")
_YEAR = re.compile(r"(19|20)[0-9]{2}")

Facet = Literal["moods", "genres", "languages", "decade", "year"]


@dataclass(frozen=True)
class Wish:
    facet: Facet
    name: str
    is_negated: bool

    def degrees(self, model: Model) -> Floats:
        """How far each film meets it, in the degrees of a mood."""
        facets = model.facets
        if self.facet == "moods":
            if self.is_negated:
                return facets.moods.none_of([self.name]) * np.float32(CLEARLY)
            return facets.moods.degree(self.name).astype(np.float32)
        if self.facet == "decade":
            having = (facets.years >= int(self.name)) & (facets.years < int(self.name) + 10)
        elif self.facet == "year":
            having = facets.years == int(self.name)
        else:
            labels = facets.genres if self.facet == "genres" else facets.languages
            having = labels.any_of([self.name])
        if not self.is_negated and (mood := GENRE_MOODS.get(self.name, "")) in facets.moods.names:
            return (having * np.maximum(facets.moods.degree(mood), A_TOUCH)).astype(np.float32)
        return (~having if self.is_negated else having) * np.float32(CLEARLY)


def read(model: Model, words: Sequence[str], *, with_years: bool) -> tuple[list[Wish], list[str]]:
    """The wishes among these words, and the words that are left."""
    facets = model.facets
    meanings = _meanings(
        *(tuple(each.names) for each in (facets.moods, facets.genres, facets.languages))
    )
    wishes: list[Wish] = []
    left: list[str] = []
    place = 0
    while place < len(words):
        for end in range(min(place + LONGEST_PHRASE, len(words)), place, -1):
            phrase = " ".join(words[place:end])
            if meant := meanings.get(phrase) or date(phrase, with_years=with_years):
                is_negated = not NEGATIONS.isdisjoint(left[-2:])  # "not too scary"
                left = [word for word in left if word not in NEGATIONS]
                wishes += (Wish(facet, name, is_negated) for facet, name in meant)
                break
        else:
            left.append(words[place])
        place = end
    return list(dict.fromkeys(wishes)), left


@lru_cache(maxsize=32)
def _meanings(
    moods: Sequence[str], genres: Sequence[str], languages: Sequence[str]
) -> dict[str, list[tuple[Facet, str]]]:
    tables: list[tuple[Facet, Sequence[str], dict[str, str]]] = [
        ("moods", moods, MOOD_WORDS),
        ("genres", genres, GENRE_WORDS),
        ("languages", languages, LANGUAGE_WORDS),
    ]
    meanings: dict[str, list[tuple[Facet, str]]] = {}
    for facet, names, other_words in tables:
        for name in names:
            for phrase in (" ".join(plain_words(name)), *other_words.get(name, "").split(", ")):
                meanings.setdefault(phrase, []).append((facet, name))
    return meanings


def date(word: str, *, with_years: bool = True) -> list[tuple[Facet, str]]:
    """The year or decade that this word names, if any."""
    if with_years and _YEAR.fullmatch(word):
        return [("year", word)]
    if word in DECADE_WORDS:
        return [("decade", str(1920 + 10 * DECADE_WORDS.index(word)))]
    if found := _DECADE.fullmatch(word):
        return [("decade", (found[1] or ("20" if found[2] < "30" else "19")) + found[2])]
    return []
