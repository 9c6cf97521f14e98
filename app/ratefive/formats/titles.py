"""MovieLens's way of writing titles and genres, turned into the way people say them."""

import html
import re
from dataclasses import dataclass

_ARTICLES = "The|A|An|La|Le|Les|L'|L’|El|Los|Las|Il|Lo|Gli|Un|Une|Una|Uno|Der|Das|Ein|Eine|Det|Het"
# These are ordinary words too, so they stay put at the end of a list: "Die, Mommie, Die".
_DOUBTFUL_ARTICLES = "Die|I|O|Os|As|Um|Uma|Da|De|Den|Een|En|Ett|Az"
_MOVED_ARTICLE = re.compile(
    rf"(?:(?P<head>.+?), (?P<article>{_ARTICLES})"
    rf"|(?P<short_head>[^,]+), (?P<doubtful>{_DOUBTFUL_ARTICLES}))"
    r"(?P<subtitle>(?: ?:| [-–] | \().*)?"
)
# "(1995)", "(2007-)", "(1975-1979)", "(2006–2007)", "(1995) (V)" and the slip "(2014))".
_YEAR = re.compile(r"\((?P<year>(?:18|19|20)\d\d)(?:[-–] ?(?:\d{4})?)?\)\)?(?: \((?:V|TV)\))?$")
_ALSO_KNOWN_AS = re.compile(r"(?:^|, )(?:a\.k\.a\.?|aka) ", re.IGNORECASE)
# "Bon Voyage, Charlie Brown (and Don't Come Back!)" and "Birdman: Or (The ...)" are single titles.
_RUNS_ON = re.compile(r"(?:and|or|et) ")
_LEADS_ON = (" or", " Or")
_CHARACTER_REFERENCE = re.compile(r"&#?\w+;")
_NO_GENRE = {"", "(no genres listed)", "unknown"}
_GENRE_SPELLINGS = {"Children's": "Children"}


@dataclass(frozen=True)
class Title:
    title: str
    year: int | None
    other_titles: tuple[str, ...] = ()


def parse_title(listed: str) -> Title:
    """Take apart a title such as "Postman, The (Postino, Il) (1994)"."""
    text, year = _split_year(" ".join(unescape(listed).split()))
    text, brackets = _split_brackets(text)
    names = [text, *(name for bracket in brackets for name in _ALSO_KNOWN_AS.split(bracket))]
    title, *others = dict.fromkeys(restore_article(name.strip()) for name in names)
    return Title(title, year, tuple(filter(None, others)))


def unescape(title: str) -> str:
    """Turn "&amp;" into "&", but leave "Cut&copy" alone, which `html.unescape` would not."""
    return _CHARACTER_REFERENCE.sub(lambda found: html.unescape(found[0]), title)


def parse_genres(listed: str) -> tuple[str, ...]:
    names = (name.strip() for name in listed.split("|"))
    genres = (_GENRE_SPELLINGS.get(name, name) for name in names if name.lower() not in _NO_GENRE)
    return tuple(dict.fromkeys(genres))


def restore_article(title: str) -> str:
    """Turn "Crow, The: Wicked Prayer" into "The Crow: Wicked Prayer"."""
    found = _MOVED_ARTICLE.fullmatch(title)
    if not found:
        return title
    article = found["article"] or found["doubtful"]
    gap = "" if article.endswith(("'", "’")) else " "
    return f"{article}{gap}{found['head'] or found['short_head']}{found['subtitle'] or ''}"


def _split_year(text: str) -> tuple[str, int | None]:
    found = _YEAR.search(text)
    if not found or found.start() == 0:
        return text, None
    return text[: found.start()].rstrip(), int(found["year"])


def _split_brackets(text: str) -> tuple[str, list[str]]:
    """Separate a title from the other names in brackets at its end."""
    brackets: list[str] = []
    while start := _last_bracket_start(text):
        before, inside = text[:start], text[start + 1 : -1]
        is_attached = not before.endswith((" ", ")"))  # "Frontière(s)"
        if is_attached or _RUNS_ON.match(inside) or before.rstrip().endswith(_LEADS_ON):
            break
        brackets.insert(0, inside)
        text = before.rstrip()
    return text, brackets


def _last_bracket_start(text: str) -> int | None:
    """Where the bracket that ends the text opens. Brackets nest: "Babies (Bébé(s))"."""
    if not text.endswith(")"):
        return None
    depth = 0
    for position in reversed(range(len(text))):
        depth += (text[position] == ")") - (text[position] == "(")
        if depth == 0:
            return position
    return None
