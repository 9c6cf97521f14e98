"""Reduces a title to what people agree on when they type it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

# "The Empire Strikes Back" can stand for a longer title; "The Return" and "Part 2" can't.
LEAST_TELLING_WORDS = 3
MOST_SUBTITLES = 3

_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "&": " and "}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}
    | dict.fromkeys("'’`\N{LEFT SINGLE QUOTATION MARK}\N{ACUTE ACCENT}", "")
)
_ARTICLE = re.compile(r"^\W*(?:(?:the|an?|l[aeo]s?|el|il|de[nr]|die|das)\s+|l['’])(?=\W*\w)")
_TRAILING_ARTICLE = re.compile(r",\s*(?:the|an?)\s*$")
_WORD = re.compile(r"[^\W_]+")
# "I", "V" and "X" stay: they are words and names more often than numbers.
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_VALUES = {word: value for value, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), start=1)}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split("|"), start=2)}
_BELOW_100 = rf"(?:(?:{_TENS})(?:[- ](?:{_UNITS}))?|{_TEENS}|{_UNITS})"
_NUMBER = rf"(?:{_UNITS}) hundred(?:(?: and)? {_BELOW_100})?|{_BELOW_100}"
_SHORT_FORMS = (
    {"doctor": "dr", "mister": "mr", "saint": "st", "versus": "vs", "volume": "vol"}
    | {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th"}
    | {"sixth": "6th", "seventh": "7th", "eighth": "8th", "ninth": "9th", "tenth": "10th"}
    | {"eleventh": "11th", "twelfth": "12th", "thirteenth": "13th", "v": "5", "x": "10"}
)
_LONG_FORM = re.compile(rf"\b(?:{_NUMBER}|{'|'.join(_SHORT_FORMS)})\b", re.IGNORECASE | re.ASCII)
_AND = re.compile(r"\band\b|&", re.IGNORECASE)
_BREAK = re.compile(r":\s|\s[-–—]\s|,? or,? (?=[A-Z(])| or:|\s\(")
# "Monty Python's" and "Lee Daniels'", but not "The Devil's" or "My Sister's".
_MAKER = re.compile(
    r"(?!(?:the|an?|my|your|this|mrs?)\b)(?:[\w.]+ ){0,2}\w+(?:['’]s|(?<=s)['’]) ", re.IGNORECASE
)
_SEQUEL_NUMBER = re.compile(r" (?:\d+|[IVX]+)(?=:)")


def respelt(title: str) -> str:
    """With numbers in digits and the usual abbreviations: "Twelve Monkeys" as "12 Monkeys".

    "And" is left out, as people also write it as "+" or as a comma.
    """
    short = _LONG_FORM.sub(lambda found: _short_form(found[0].lower()), title)
    return _AND.sub(" ", short).strip() or title


def spellings(title: str) -> list[str]:
    return list(dict.fromkeys((title, respelt(title))))


def _short_form(long_form: str) -> str:
    number = 0
    for word in _WORD.findall(long_form):
        number = number * 100 if word == "hundred" else number + _VALUES.get(word, 0)
    return _SHORT_FORMS.get(long_form, str(number))


def words(title: str, *, keep_article: bool = False) -> list[str]:
    """Without letter case, accents, punctuation or the opening article."""
    text = title.casefold()
    if not keep_article:
        text = _ARTICLE.sub("", _TRAILING_ARTICLE.sub("", text))
    text = text.translate(_LETTERS)
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold()
        text = "".join(each for each in decomposed if not unicodedata.combining(each))
    return [_ROMAN.get(word, word) for word in _WORD.findall(text)]


def name_key(title: str, *, keep_article: bool = False) -> str:
    """Equal for "Spider-Man" and "Spiderman". A title of nothing but signs is its own key."""
    return "".join(words(title, keep_article=keep_article)) or title.strip()


def short_names(title: str) -> Iterator[tuple[str, bool]]:
    """What people may call a film of this title, and whether that surely stands for it."""
    yield from ((part, True) for part in title_parts(title))
    if rest := without_maker(title):
        yield rest, " " in rest  # one word may be what a character owns: "Bridget Jones's Diary"


def title_parts(title: str) -> list[str]:
    """The title without its subtitles or its sequel's number, and a telling last subtitle."""
    breaks = list(islice(_BREAK.finditer(title), MOST_SUBTITLES))
    if not breaks:
        return []
    parts, last = [title[: each.start()] for each in breaks], title[breaks[-1].end() :]
    if len(last.split()) >= LEAST_TELLING_WORDS:
        parts.append(last)
    if len(breaks) > 1:  # without its middle, such as "Episode VII"
        parts.append(f"{parts[0]}: {last}")
    if (unnumbered := _SEQUEL_NUMBER.sub("", title)) != title:
        parts.append(unnumbered)
    return parts


def without_maker(title: str) -> str | None:
    maker = _MAKER.match(title)
    return title[maker.end() :] if maker else None
