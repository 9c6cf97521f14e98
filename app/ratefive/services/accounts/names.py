"""The names that people give themselves."""

import unicodedata

from ratefive.domain.errors import BadInputError

LONGEST_NAME = 30


def tidy(name: str) -> str:
    """The name as it is shown."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > LONGEST_NAME:
        raise BadInputError(f"A name can have at most {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) == "Cc" for character in name):
        raise BadInputError("A name can’t have control characters in it.")
    if not folded(name):
        raise BadInputError("Give a name that you will be known by.")
    return name


def folded(name: str) -> str:
    """The name as it is compared: case, Unicode form, spacing and invisible marks don't count."""
    visible = "".join(each for each in name if unicodedata.category(each) != "Cf")
    # Twice, because folding the case can undo a normal form.
    caseless = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(caseless.split())
