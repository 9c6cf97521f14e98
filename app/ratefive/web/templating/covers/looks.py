"""Which pictures, colours and type suit which films."""

from typing import NamedTuple

from ratefive.web.templating.covers.lettering import Face


class Palette(NamedTuple):
    ground: str
    ink: str  # the title, on the ground
    glow: str  # suns, windows, highlights
    tone: str  # the middle distance
    shade: str  # silhouettes


NIGHT = (
    Palette("#0d1b3d", "#f4efe2", "#ffc857", "#2f5da8", "#060b1c"),
    Palette("#1d1140", "#fdeef4", "#ff6f91", "#5b3aa8", "#0c0620"),
    Palette("#06282c", "#e6f7ee", "#6fe7bd", "#14706e", "#021214"),
    Palette("#12141c", "#f5f0e6", "#ff8a3d", "#3d5673", "#050609"),
    Palette("#123a5c", "#f2f7f7", "#a9e4f0", "#2b7ba3", "#07182a"),
)
DREAD = (
    Palette("#130d0e", "#f2e8d8", "#e0301e", "#5a1414", "#000000"),
    Palette("#a3170f", "#fbeedb", "#f6dfb8", "#5e0b09", "#140607"),
    Palette("#111c17", "#e9efd4", "#c6d66b", "#31513a", "#040806"),
    Palette("#e7dfcd", "#1a1212", "#c2200f", "#9a8f7e", "#1a1212"),
)
PULP = (
    Palette("#f0b429", "#1b1410", "#fff3d1", "#cf3f1e", "#1b1410"),
    Palette("#c92f1c", "#fff3dc", "#ffcf56", "#831a14", "#190d0d"),
    Palette("#17181d", "#f7efdd", "#f5b82e", "#b5301f", "#060608"),
    Palette("#ece2cb", "#191a21", "#e4501e", "#2c6570", "#191a21"),
    Palette("#14424d", "#fbf0da", "#ff9142", "#22737a", "#081c22"),
)
SILVER = (
    Palette("#18181a", "#f1ece0", "#f1ece0", "#55555a", "#050505"),
    Palette("#1b2029", "#efe6cf", "#e8c672", "#465264", "#07090c"),
)
EARTH = (
    Palette("#f0d9a8", "#3a1d12", "#e2582b", "#b9793f", "#3a1d12"),
    Palette("#c9512a", "#fff1d6", "#ffd37a", "#8e3220", "#2e1410"),
    Palette("#d9dcc0", "#1f2c21", "#d9622b", "#748560", "#1f2c21"),
    Palette("#23453c", "#f7eccf", "#f0bf5a", "#477a5d", "#0e211c"),
    Palette("#bcd9d8", "#14303c", "#fff6dc", "#4d8c97", "#14303c"),
)
ASHEN = (
    Palette("#d8d3c3", "#1f211e", "#f7f1df", "#858573", "#1f211e"),
    Palette("#454d4f", "#f3ecda", "#d9cfae", "#6f7773", "#15191a"),
    Palette("#c7a866", "#231f14", "#f5e6bd", "#7b713f", "#231f14"),
)
SWEET = (
    Palette("#f7d3cb", "#571632", "#e23e57", "#f09a8c", "#571632"),
    Palette("#6b1839", "#ffe9df", "#ffb199", "#c73a5c", "#330a1d"),
    Palette("#fbeedb", "#26375c", "#ec5f67", "#8fb5cf", "#26375c"),
    Palette("#33306b", "#ffeee6", "#ffc2a8", "#d9668d", "#181538"),
)
BRIGHT = (
    Palette("#ffd23f", "#22203b", "#fffaf0", "#ee4d4d", "#22203b"),
    Palette("#1a73b8", "#fffaf0", "#ffd23f", "#ff8a70", "#112a4d"),
    Palette("#fcefd8", "#1f3050", "#ffb627", "#e8503f", "#1f3050"),
    Palette("#9adbd0", "#17324a", "#fff6de", "#f2634f", "#17324a"),
    Palette("#dc4434", "#fffaf0", "#ffd766", "#ffa9a0", "#3a1530"),
    Palette("#f9bfd0", "#33205c", "#fff5d6", "#1f9e9a", "#33205c"),
)
QUIET = (
    Palette("#e9e0cd", "#22262e", "#d6532f", "#8799a3", "#22262e"),
    Palette("#27384d", "#f5ecd9", "#f2b873", "#56738c", "#111a26"),
    Palette("#d9a441", "#261a14", "#fbf0d5", "#a8602a", "#261a14"),
    Palette("#4a2232", "#f8e9d8", "#f0a35e", "#8f4650", "#200d16"),
    Palette("#b9c7b5", "#1d2a28", "#fbf3dc", "#62837a", "#1d2a28"),
)


class Look(NamedTuple):
    motifs: str  # the names of macros in templates/covers/motifs.html
    palettes: tuple[Palette, ...]


# A film takes the look of its first genre in this order: the more telling ones lead.
LOOKS = {
    "Documentary": Look("aperture halftone contours", QUIET + PULP),
    "Film-Noir": Look("lamp blinds getaway stairs", SILVER),
    "Children": Look("balloons rainbow kite crescent fishes village voyage castle", BRIGHT),
    "Western": Look("mesa", EARTH[:2] + PULP[:2]),
    "Horror": Look("drips woods eye doorway graves keyhole", DREAD),
    "Sci-Fi": Look("planet grid eclipse orbits rocket circuit saucer", NIGHT),
    "Musical": Look("keys record", BRIGHT + SWEET),
    "Fantasy": Look("castle crescent peaks woods", NIGHT + SWEET[3:]),
    "War": Look("searchlights poppies", ASHEN),
    "Mystery": Look("keyhole spiral eye contours clock lamp", PULP + DREAD),
    "Crime": Look("skyline blinds lamp target doorway getaway aces lineup", PULP + SILVER),
    "Animation": Look("confetti kite fishes voyage tree", BRIGHT),
    "Adventure": Look("peaks sail compass voyage", EARTH),
    "Action": Look("slashes blast target road getaway shards", PULP),
    "Thriller": Look("spiral doorway blinds stairs clock shards eye", PULP + DREAD),
    "Romance": Look("hearts bloom sunset umbrella toast window", SWEET),
    "Comedy": Look("confetti disguise banter deckchair toast village", BRIGHT),
    "Drama": Look("window sunset road stairs tree umbrella village skyline", QUIET),
}
PLAIN = Look("halftone contours window", QUIET)

# These motifs stand on the bottom edge. The others leave the lower part to the title.
TITLE_ABOVE = frozenset(
    {"castle", "deckchair", "getaway", "graves", "grid", "keys", "kite", "lineup", "mesa"}
    | {"peaks", "planet", "poppies", "rainbow", "road", "sail", "saucer", "searchlights"}
    | {"skyline", "stairs", "sunset", "tree", "village", "woods"}
)

BILL = Face("bill", 0.54)
ROMAN = Face("roman", 0.72)
SCRIPT = Face("script", 0.54, capitals=False)
SLAB = Face("slab", 0.72)
HEAVY = Face("heavy", 0.7)
SPACED = Face("spaced", 0.82)
ROUND = Face("round", 0.59, capitals=False)

# The type in fashion, by the last year of its era.
ERAS = (
    (1959, (SCRIPT, ROMAN, BILL)),
    (1979, (SLAB, BILL, SCRIPT)),
    (1999, (BILL, HEAVY, ROMAN)),
)
MODERN = (SPACED, BILL, ROMAN, HEAVY)

# Genres whose type doesn't follow fashion.
GENRE_FACES = {
    "Western": (SLAB,),
    "Children": (ROUND,),
    "Sci-Fi": (SPACED, HEAVY, BILL),
    "Action": (HEAVY, BILL),
    "Crime": (BILL, SLAB, ROMAN),
    "Horror": (ROMAN, BILL),
    "Romance": (SCRIPT, ROMAN),
    "Comedy": (ROUND, HEAVY, SLAB),
}


def look_for(genres: tuple[str, ...]) -> Look:
    return next((look for genre, look in LOOKS.items() if genre in genres), PLAIN)


def faces_for(genres: tuple[str, ...], year: int | None) -> tuple[Face, ...]:
    of_era = next((faces for last, faces in ERAS if year and year <= last), MODERN)
    return next((faces for genre, faces in GENRE_FACES.items() if genre in genres), of_era)
