"""A cover for every film, from its title, year, genres and motif. `templates/covers/` draws it.

The genres choose the colours, and the picture unless the film has its own. The era chooses the
type, and the title decides among the choices, so that a film looks the same everywhere.
"""

from dataclasses import dataclass
from random import Random

from flask import get_template_attribute
from markupsafe import Markup

from ratefive.web.templating.covers.lettering import Face, Line, set_title
from ratefive.web.templating.covers.looks import TITLE_ABOVE, Palette, faces_for, look_for

# The part of the 200 × 300 canvas that a motif leaves clear for the title, as (top, height).
UPPER_BAND = (18, 92)
LOWER_BAND = (190, 80)

# Older films get the paper margin of a printed bill.
LAST_YEAR_WITH_MARGIN = 1969


@dataclass(frozen=True)
class Cover:
    motif: str
    title_above: bool
    mirrored: bool
    margin: bool
    palette: Palette
    face: Face
    lines: list[Line]
    dice: Random  # for the motif's own details, such as where its stars lie


def drawing(title: str, year: int | None, genres: tuple[str, ...], motif: str | None) -> Markup:
    draw = get_template_attribute("covers/drawing.html", "drawing")
    return Markup(draw(design(title, year, genres, motif), year))


def design(
    title: str, year: int | None, genres: tuple[str, ...], motif: str | None = None
) -> Cover:
    dice = Random(f"{title} {year}")
    look = look_for(genres)
    motif = motif or dice.choice(look.motifs.split())
    palette = dice.choice(look.palettes)
    face = dice.choice(faces_for(genres, year))
    top, height = UPPER_BAND if motif in TITLE_ABOVE else LOWER_BAND
    return Cover(
        motif=motif,
        title_above=motif in TITLE_ABOVE,
        mirrored=dice.choice((True, False)),
        margin=year is not None and year <= LAST_YEAR_WITH_MARGIN,
        palette=palette,
        face=face,
        lines=set_title(title, face, top, height),
        dice=dice,
    )
