"""Reduces a description and a search to the same terms."""

import re
import unicodedata
from functools import lru_cache

STOP_WORDS = frozenset(
    """
    a about after again all also an and another any anything are around as at back be because been
    before being but by can cant could did do does doesnt dont down during each film films for from
    get gets go goes has have he her hers herself him himself his how i if im in into is it its just
    like me more most movie movies much must my no not of off on one only onto or other our out over
    own people please really same she show so some someone something starring than that the their
    them themselves then there these they thing this those through to too until up us very want was
    watch way we were what when where which while who whose why will with without wont would you
    your
    """.split()  # noqa: SIM905
)
# Irregular and everyday forms, with the word that a description is likelier to use.
_USUAL_FORMS = (
    {"men": "man", "guy": "man", "guys": "man", "women": "woman", "lady": "woman"}
    | {"children": "child", "kid": "child", "kids": "child", "teen": "teenager"}
    | {"dad": "father", "mom": "mother", "mum": "mother", "teens": "teenager"}
    | {"wives": "wife", "thieves": "thief", "wolves": "wolf", "mice": "mouse"}
    | {"stuck": "trapped", "stranded": "trapped", "cop": "police", "cops": "police"}
    | {"tv": "television", "stolen": "steal", "dying": "die", "lying": "lie"}
)
_WORD = re.compile(r"[^\W_]+")
_APOSTROPHES_AND_ACCENTS = re.compile("['’\u0300-\u036f]")
_PLURAL = re.compile(r"(?<=..[^siu])s$")
_ENDING = re.compile(r"(?<=...)(?:ing|(?<!e)ed)$|(?<=....)(?:er|ion)$")
_DOUBLED = re.compile(r"(?<=..)([^aeiou])\1$")
_FINAL_Y = re.compile(r"(?<=.[^aeiou])y$")
_SILENT_E = re.compile(r"(?<=...)e$")


def plain_words(text: str) -> list[str]:
    """Without letter case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return _WORD.findall(_APOSTROPHES_AND_ACCENTS.sub("", decomposed))


def terms(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The same for "dance", "dances", "dancer" and "dancing", and for "colour" and "color"."""
    word = _ENDING.sub("", _PLURAL.sub("", _USUAL_FORMS.get(word, word)))
    word = _DOUBLED.sub(r"\1", _SILENT_E.sub("", word))
    word = _FINAL_Y.sub("i", word)
    return word[:3] + word[3:].replace("our", "or").replace("z", "s")
