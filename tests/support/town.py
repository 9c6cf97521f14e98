"""An invented data set with demographics, in ML-1M's layout, whose patterns are planted.

Young women love horror and dislike westerns; retired men are the reverse. Everyone likes
comedies, a little more the older they are. Film 81 has one rating, of five stars.
"""

import numpy as np

HORROR, WESTERNS, COMEDIES, DRAMAS = (range(first, first + 20) for first in (1, 21, 41, 61))
GENRES = ("Horror", "Western", "Comedy|Romance", "Drama")
YOUNG_WOMEN, RETIRED_MEN = range(1, 31), range(31, 61)
SILENT_WOMAN, SILENT_MAN = 61, 62  # listed, but with no ratings
TWINS = (61, 62)  # films that everyone gives the same stars
MARKUP = "<b>Bold</b> & <a href='//x'>Linked</a>"  # the title of film 41


def _stars(person, film, random):
    is_young = person in YOUNG_WOMEN
    if film in TWINS:
        return 1 + person % 5
    usual = (4.6 if is_young else 1.6, 1.6 if is_young else 4.6, 4.6 - (film % 20) / 10, 3)
    return int(np.clip(round(usual[(film - 1) // 20] + random.normal(0, 0.5)), 1, 5))


def write_town(folder):
    random = np.random.default_rng(0)
    films = [
        (n, f"{MARKUP if n == 41 else f'Reel{n}x'} ({1960 + n % 20 * 2})", GENRES[(n - 1) // 20])
        for n in range(1, 81)
    ]
    ratings = [
        (person, film, _stars(person, film, random), 0)
        for person in (*YOUNG_WOMEN, *RETIRED_MEN)
        for film in range(1, 81)
        if random.random() < 0.85
    ]
    people = [
        (n, "F", 18, 4, "00000") if n in (*YOUNG_WOMEN, SILENT_WOMAN) else (n, "M", 56, 13, "00000")
        for n in range(1, SILENT_MAN + 1)
    ]
    tables = {
        "movies.dat": [*films, (81, "One Fan (1999)", "Drama")],
        "ratings.dat": [*ratings, (1, 81, 5, 0)],
        "users.dat": people,
    }
    folder.mkdir(parents=True)
    for name, rows in tables.items():
        (folder / name).write_text("".join("::".join(map(str, row)) + "\n" for row in rows))
    return folder
