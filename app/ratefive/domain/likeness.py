"""What two films have in common, in words that fit into a sentence."""

from collections.abc import Collection, Iterable, Sequence
from math import hypot

from ratefive.domain.films import Facts, Film

# The cosine of two films' moods from which they feel alike, if they share a distinctive genre,
# an ordinary one, or at most broad ones. Lower names a film for more picks, and for stranger ones.
LIKE_MOODS_DISTINCTIVE, LIKE_MOODS, LIKE_MOODS_BROAD = 0.2, 0.55, 0.65
# The same if they share any genre, and both clearly have two of the same moods.
LIKE_MOODS_WITH_TWO = 0.45
# Where moods are unknown: the share of their genres that both must have, and the same if they
# share only broad ones.
LIKE_GENRES, LIKE_BROAD_GENRES = 0.25, 0.5
CLEAR_MOOD = 2  # the degree above "a touch"
LAST_OLD_YEAR = 1979

# So many films have these that sharing one says nothing.
_BROAD_GENRES = frozenset(("Drama", "Comedy"))
_USUAL_ORIGINS = ("English", "United States")
_DISTINCTIVE_GENRES = frozenset(("Documentary", "Film-Noir", "Western", "Horror", "Musical"))
# What a film of each of MovieLens's genres is called, the most telling first.
_KINDS = {
    "Documentary": "documentary",
    "Film-Noir": "film noir",
    "Western": "western",
    "Animation": "animated {noun}",
    "Horror": "horror {noun}",
    "Musical": "musical",
    "War": "war {noun}",
    "Sci-Fi": "sci-fi {noun}",
    "Children": "family {noun}",
    "Romance": "romance",
    "Crime": "crime {noun}",
    "Fantasy": "fantasy",
    "Mystery": "mystery",
    "Action": "action {noun}",
    "Thriller": "thriller",
    "Adventure": "adventure",
    "Comedy": "comedy",
    "Drama": "drama",
}
_TAUTOLOGIES = (
    ("funny", "comedy"),
    ("funny", "romantic comedy"),
    ("romantic", "romantic comedy"),
    ("romantic", "romance"),
    ("scary", "horror film"),
)
_MOOD_WORDS = {"slow": "unhurried", "light": "light-hearted"}


def are_alike(film: Film, other: Film) -> bool:
    """Whether someone who knows both would see a link. Where nothing is known, there may be one."""
    if any(_ties(film, other).values()):
        return True
    ours, theirs = _genres(film), _genres(other)
    shared = ours & theirs
    is_broad = shared <= _BROAD_GENRES
    if film.facts.moods and other.facts.moods:
        cosine = _mood_cosine(film.facts, other.facts)
        if shared & _DISTINCTIVE_GENRES:
            return cosine >= LIKE_MOODS_DISTINCTIVE
        if shared and len(_shared_moods(film.facts, other.facts)) >= 2:
            return cosine >= LIKE_MOODS_WITH_TWO
        return cosine >= (LIKE_MOODS_BROAD if is_broad else LIKE_MOODS)
    if not (ours and theirs):
        return True
    enough = LIKE_BROAD_GENRES if is_broad else LIKE_GENRES
    return len(shared) >= enough * len(ours | theirs)


def in_common(film: Film, other: Film, noun: str, wanted: Collection[str] = ()) -> dict[str, str]:
    """Such as `{"director": "Park Chan-wook", "mood": "twisty"}`.

    If some moods are `wanted`, no others are named.
    """
    ours, theirs = film.facts, other.facts
    moods = [mood for mood in _shared_moods(ours, theirs) if mood in wanted or not wanted]
    words = [_MOOD_WORDS.get(mood, mood) for mood in moods]
    as_strong = (w for w, m in zip(words, moods, strict=True) if ours.moods[m] >= theirs.moods[m])
    kind = _kind(_genres(film) & _genres(other), noun)
    country = _first_shared(ours.countries[:1], theirs.countries[:1])
    shared = _ties(film, other) | {
        "country": f"the {country}" if country.endswith(("Kingdom", "Union", "lands")) else country,
        "decade": _old_decade(film) if _old_decade(film) == _old_decade(other) else "",
        "kind": kind,
        "mood": next((word for word in words if (word, kind) not in _TAUTOLOGIES), ""),
        "moods": " and ".join(words[:2]) if len(words) > 1 else "",
        "wanted": " and ".join(words[:2]) if wanted else "",
        "equal_mood": next(as_strong, ""),
    }
    return {name: value for name, value in shared.items() if value}


def _ties(film: Film, other: Film) -> dict[str, str]:
    """Each of these links two films, however different they feel."""
    ours, theirs = film.facts, other.facts
    directors = [name for name in ours.directors if name in theirs.directors]
    is_voiced = "Animation" in film.genres + other.genres
    return {
        "series": _first_shared([ours.series], [theirs.series]),
        "director": " and ".join(directors[:2]),
        "lead": "" if is_voiced else _first_shared(ours.leads, theirs.leads),
        "language": _first_shared([ours.language], [theirs.language]),
        "fans": "fans" if other.id in ours.fans_love or film.id in theirs.fans_love else "",
    }


def _first_shared(ours: Iterable[str | None], theirs: Sequence[str | None]) -> str:
    return next((n for n in ours if n and n in theirs and n not in _USUAL_ORIGINS), "")


def _genres(film: Film) -> set[str]:
    return set(film.genres) - {"IMAX"}


def _kind(genres: set[str], noun: str) -> str:
    if own_names := genres - _KINDS.keys():
        return f"{min(own_names).lower()} {noun}"
    if {"Romance", "Comedy"} <= genres <= {"Romance", *_BROAD_GENRES}:
        return "romantic comedy"
    return next((kind.format(noun=noun) for genre, kind in _KINDS.items() if genre in genres), "")


def _old_decade(film: Film) -> str:
    return f"{film.year // 10}0s" if film.year and film.year <= LAST_OLD_YEAR else ""


def _shared_moods(ours: Facts, theirs: Facts) -> list[str]:
    """Those that both clearly have, the strongest first."""
    both = [m for m, own in ours.moods.items() if min(own, theirs.moods.get(m, 0)) >= CLEAR_MOOD]
    return sorted(both, key=lambda mood: -ours.moods[mood] - theirs.moods[mood])


def _mood_cosine(ours: Facts, theirs: Facts) -> float:
    product = sum(degree * theirs.moods.get(mood, 0) for mood, degree in ours.moods.items())
    return product / (hypot(*ours.moods.values()) * hypot(*theirs.moods.values()))
