"""The youngest age that a certificate allows, however a media server spells it."""

import re

ADULT = 18

# Certificates that are no age in themselves. A bare one is taken for American or British.
_WORDS = {
    0: "G U UC TV-G TV-Y AL ALL TP TOUS-PUBLICS APTA BTL",
    8: "PG GP TV-PG",
    17: "R TV-MA",
    ADULT: "X XXX",
}
_AGES = {word: age for age, words in _WORDS.items() for word in words.split()}
# Letters whose meaning depends on the country: India's A is for adults, and Spain's is for all.
_NATIONAL_AGES = {
    "AU": {"M": 15, "RC": ADULT},
    "BR": {"L": 0},
    "CA": {"R": ADULT, "A": ADULT},
    "DK": {"A": 0},
    "ES": {"A": 0},
    "FI": {"S": 0},
    "IN": {"UA": 12, "A": ADULT},
    "IT": {"T": 0},
    "MX": {"AA": 0, "A": 0, "B": 12, "C": ADULT, "D": ADULT},
    "NO": {"A": 0},
    "NZ": {"M": 16, "R": ADULT},
}
_COUNTRY = re.compile(r"(?!TV)([A-Z]{2})[-/:](.+)")  # Jellyfin's "GB-15", and Plex's "gb/15"
_AGE = re.compile(r"\D*([01]?[0-9]|2[01])\D*")  # "12A", "FSK-16", "MA15+", "PG-13"


def min_age(certificate: str | None) -> int | None:
    """None if it is unknown or says nothing of age, like "Not Rated" and "Approved"."""
    text = "-".join((certificate or "").upper().split()).removeprefix("RATED-")
    if text == "NC-17":  # "no one 17 and under"
        return ADULT
    if found := _COUNTRY.fullmatch(text):
        return _NATIONAL_AGES.get(found[1], {}).get(found[2], min_age(found[2]))
    if found := _AGE.fullmatch(text):
        return min(int(found[1]), ADULT)
    return _AGES.get(text)
