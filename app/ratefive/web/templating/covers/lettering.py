"""Setting a title in the space that a cover has for it.

The server can't know which font a device will use. Widths are therefore estimates, and SVG's
`textLength` makes each line exactly that wide: no font can overflow the cover.
"""

import re
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

WIDTH = 164
LARGEST_SIZE = 62
MOST_LINES = 5
LONGEST_TITLE = 90  # characters: more would be too small to read
LONGEST_WITH_SUBTITLE = 60
# A line may be this much larger than the smallest. More fills the block; less reads as one title.
GREATEST_CONTRAST = 1.7
CAP_HEIGHT = 0.72

THIN = frozenset("iIjl.,:;'’!|() ")
SLIM = frozenset("frtJ1-")
BROAD = frozenset("mwMW&")


@dataclass(frozen=True)
class Face:
    name: str  # `.face-NAME` in films.css holds its fonts
    width: float  # of an ordinary letter, in ems
    capitals: bool = True

    @property
    def leading(self) -> float:
        return 0.9 if self.capitals else 1.02


@dataclass(frozen=True)
class Line:
    text: str
    size: float
    length: float
    baseline: float


def set_title(title: str, face: Face, top: float, height: float) -> list[Line]:
    """Lines that stand in the middle of the band from `top` to `top + height`."""
    title = _shorten(title.upper() if face.capitals else title)
    rows = max(
        (_fit(texts, face, height) for texts in _ways_to_break(title)),
        key=lambda rows: min(size for _, size in rows),
        default=[],
    )
    y = top + (height - sum(size for _, size in rows) * face.leading) / 2
    lines = []
    for text, size in rows:
        baseline = y + size * (face.leading + CAP_HEIGHT) / 2
        lines.append(Line(text, size, size * _ems(text, face), baseline))
        y += size * face.leading
    return lines


def _shorten(title: str) -> str:
    """Drop the subtitle of a very long title, as its poster would, and then cut what is left."""
    if len(title) > LONGEST_WITH_SUBTITLE:
        title = re.split(r"(?<=.{8})(?: or)?: ", title, maxsplit=1, flags=re.IGNORECASE)[0]
    return title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + "…"


def _ways_to_break(title: str) -> list[list[str]]:
    longest_word = max(map(len, title.split()), default=1)
    narrowest = min(longest_word, 2 * LONGEST_TITLE // MOST_LINES)
    ways, width = [], min(len(title), narrowest + 24)
    while width >= narrowest and 0 < len(texts := textwrap.wrap(title, width)) <= MOST_LINES:
        ways.append(texts)
        width = max(map(len, texts)) - 1  # any width in between breaks it the same way
    return ways[::-1]


def _fit(texts: list[str], face: Face, height: float) -> list[tuple[str, float]]:
    """Give each line the size that fills the width, as on a playbill, within the height."""
    filling = [min(WIDTH / _ems(text, face), LARGEST_SIZE) for text in texts]
    smallest = min(filling)
    sizes = [
        smallest * 0.8 if _is_filler(text, texts) else min(size, smallest * GREATEST_CONTRAST)
        for text, size in zip(texts, filling, strict=True)
    ]
    shrink = min(1, height / (sum(sizes) * face.leading))
    return [(text, size * shrink) for text, size in zip(texts, sizes, strict=True)]


def _is_filler(text: str, texts: list[str]) -> bool:
    return len(texts) > 1 and set(text.lower().split()) <= {"the", "a", "an", "of", "and", "in"}


@lru_cache(maxsize=256)  # one title's ways to break share most of their lines
def _ems(text: str, face: Face) -> float:
    return face.width * sum(_relative_width(letter, face) for letter in text)


def _relative_width(letter: str, face: Face) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1 / face.width
    width = 0.5 if letter in THIN else 0.72 if letter in SLIM else 1.4 if letter in BROAD else 1
    return width * 1.22 if letter.isupper() and not face.capitals else width
