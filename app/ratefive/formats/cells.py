"""Single cells of a table, as people and spreadsheets write them."""

import re

from ratefive.domain.films import imdb_id_of

_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
# At most 15 digits, which is all that a spreadsheet or a float keeps.
_WHOLE_NUMBER = re.compile(r"\+?0*(?P<digits>[0-9]{1,15})(?:[.,](?:0{0,2}|0{4,}))?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,4}")
_FRACTION_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3}|,000)")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def parse_number(text: str) -> float:
    """Read "3.5" or "3,5". A ValueError's text completes a sentence about the cell."""
    if not _NUMBER.fullmatch(text):
        raise ValueError("is not a number")
    return float(text.replace(",", "."))


def parse_whole_number(text: str) -> int:
    """Read "7", "007", "7.0" or "1,234". A ValueError's text completes a sentence, as above."""
    if found := _WHOLE_NUMBER.fullmatch(text):
        return int(found["digits"])
    if _FRACTION_OR_THOUSANDS.fullmatch(text):
        raise ValueError("could have decimals or thousands; write it in digits only")
    if _THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    raise ValueError("is not a whole number")


def parse_id(text: str) -> str:
    """One spelling for each id: "007" and "7.0" are "7". An id that is no number stays as it is."""
    if _WHOLE_NUMBER.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return str(parse_whole_number(text))
    return text


def parse_imdb_id(text: str) -> str | None:
    """MovieLens leaves out the "tt", and a spreadsheet then drops the leading zeros."""
    number = parse_whole_number(text.lower().removeprefix("tt"))
    return imdb_id_of(number) if number else None


def as_spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
