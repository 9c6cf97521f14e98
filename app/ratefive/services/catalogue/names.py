"""Reduces a title to what people agree on when they type it."""

import re
import unicodedata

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
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split(), start=1)}
_DIGITS |= {"v": "5", "x": "10", "forty": "40", "fifty": "50"}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_DIGITS)})\b", re.IGNORECASE | re.ASCII)


def with_digits(title: str) -> str:
    """Another way to write it: "Twelve Monkeys" as "12 Monkeys"."""
    return _NUMBER_WORD.sub(lambda word: _DIGITS[word[0].lower()], title)


def in_digits(title_words: list[str]) -> list[str]:
    """The same, for what `words` returns."""
    return [_DIGITS.get(word, word) for word in title_words]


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
