"""A film that nobody has rated borrows from rated films: those its fans love, and its like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.content.grades import Grades
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import Description, Floats, Rows
from ratefive_models.topk import best, entries, top

# Lenders by TF-IDF. More give steadier guesses, from films that are less alike.
LENDERS = 20
# Higher lets the closest lender, such as a sequel's first part, outweigh the others.
SHARPNESS = 4
# A film that names this many rated films as its fans' favourites needs no others. With fewer, they
# still lend this share.
ENOUGH_FAVOURITES, FAVOURITES_SHARE = 2, 0.6
# How far a borrowed score drops. An old film that nobody rated or graded is obscure.
NEW_FILM_DROP, OLD_FILM_DROP = 0.5, 3.0
# And for each grade by which fewer people have seen it than its lenders.
GRADE_DROP = 0.7
# Each costs a search at training time, so past this many only the newest search.
MOST_SEARCHES = 10_000


@dataclass(frozen=True)
class ColdStart:
    unrated: Rows  # (unrated films,) ascending
    shares: csr_array  # (unrated films, films) a row adds up to one, or is empty with no lender
    closest: Rows  # (films,) each film itself, or else its main lender
    drops: Floats  # (films,)

    def fill(self, values: Floats) -> Floats:
        """Takes an array with a row for each film, and gives unrated films their lenders' mean."""
        filled = values.copy()
        filled[self.unrated] = self.shares @ values
        return filled

    def borrow(self, values: Floats, rows: Rows) -> Floats:
        """The same for some rows only, of an array of shape (figures, films)."""
        chosen = values[:, rows]
        borrowers = np.flatnonzero(self.closest[rows] != rows)
        places = np.searchsorted(self.unrated, rows[borrowers]).astype(np.int32)
        films, lenders, shares = entries(self.shares, places)
        for own, figures in zip(chosen, values, strict=True):
            own[borrowers] = np.bincount(films, figures[lenders] * shares, len(borrowers))
        return chosen


def find_cold_start(
    films: Sequence[Description],
    audience: NDArray[np.int32],
    similar: SimilarTitles,
    grades: Grades,
) -> ColdStart:
    rated, unrated = (np.flatnonzero(m).astype(np.int32) for m in (audience > 0, audience == 0))
    row_of = {film.key: row for row, film in enumerate(films) if audience[row]}
    searched = set(best(similar.years, unrated, MOST_SEARCHES).tolist())
    closest = np.arange(len(films), dtype=np.int32)
    lenders: list[dict[int, float]] = []
    for film in unrated.tolist():
        favourites = [row_of[key] for key in films[film].fans_love if key in row_of]
        needs_more = len(favourites) < ENOUGH_FAVOURITES and film in searched
        own = _most_alike(similar, film, rated) if needs_more else {}
        part = FAVOURITES_SHARE if own and favourites else float(bool(favourites))
        own = {row: (1 - part) * share for row, share in own.items()}
        for row in favourites:
            own[row] = own.get(row, 0) + part / len(favourites)
        closest[film] = max(own, key=own.__getitem__, default=film)
        lenders.append(own)
    shares = csr_array(
        (
            np.array([share for own in lenders for share in own.values()], np.float32),
            np.array([row for own in lenders for row in own], np.int32),
            np.cumsum([0, *map(len, lenders)], dtype=np.int32),
        ),
        shape=(len(unrated), len(films)),
    )

    drops = np.zeros(len(films), np.float32)
    is_graded = grades.seen[unrated] > 0
    is_new = is_graded | (similar.years[unrated] > similar.years[rated].max())
    shortfall = (shares @ grades.seen - grades.seen[unrated]).clip(0) * is_graded
    drops[unrated] = np.where(is_new, NEW_FILM_DROP, OLD_FILM_DROP) + GRADE_DROP * shortfall
    drops[unrated] *= np.diff(shares.indptr) > 0
    return ColdStart(unrated, shares, closest, drops)


def _most_alike(similar: SimilarTitles, film: int, rated: Rows) -> dict[int, float]:
    similarity = (similar.shared_terms(film) * similar.prominence)[rated]
    chosen = top(similarity, LENDERS)
    chosen = chosen[similarity[chosen] > 0]
    shares = (similarity[chosen] / similarity[chosen].max(initial=0)) ** SHARPNESS
    return dict(zip(rated[chosen].tolist(), (shares / shares.sum()).tolist(), strict=True))
