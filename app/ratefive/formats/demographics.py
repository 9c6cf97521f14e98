"""What MovieLens 100K and 1M say about their people, in one vocabulary."""

from ratefive.domain.profiles import OLDEST
from ratefive.formats.cells import parse_whole_number
from ratefive.formats.records import ListedPerson
from ratefive.formats.tables import Row

_GENDERS = {"F": "female", "M": "male"}
# In the order of 1M's codes.
_OCCUPATIONS = (
    *("other", "educator", "artist", "administrator", "student", "customer service"),
    *("health care", "executive", "farmer", "homemaker", "student", "lawyer", "programmer"),
    *("retired", "sales", "scientist", "self-employed", "engineer", "tradesperson", "unemployed"),
    "writer",
)
# 100K writes words. These are the ones that 1M groups or spells another way.
_SYNONYMS = {
    "doctor": "health care",
    "healthcare": "health care",
    "marketing": "sales",
    "salesman": "sales",
    "technician": "engineer",
    "none": "unemployed",
}


def parse_person(row: Row) -> ListedPerson:
    return ListedPerson(
        source_id=str(row.required("userId", parse_whole_number)),
        age=row.optional("age", _parse_age),
        gender=row.optional("gender", _parse_gender),
        occupation=row.optional("occupation", _parse_occupation),
    )


def _parse_age(text: str) -> int:
    if (age := parse_whole_number(text)) > OLDEST:
        raise ValueError(f"is above {OLDEST}")
    return age


def _parse_gender(text: str) -> str:
    if text.upper() not in _GENDERS:
        raise ValueError("is not F or M")
    return _GENDERS[text.upper()]


def _parse_occupation(text: str) -> str:
    if not text.isdigit():
        return _SYNONYMS.get(text.lower(), text.lower())
    if (code := parse_whole_number(text)) >= len(_OCCUPATIONS):
        raise ValueError(f"is not between 0 and {len(_OCCUPATIONS) - 1}")
    return _OCCUPATIONS[code]
