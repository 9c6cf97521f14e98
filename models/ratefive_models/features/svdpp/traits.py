"""What the star model is told about films, beside what it learns from their stars."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.data import Description, Floats, Ratings
from ratefive_models.embeddings import release_years, viewer_vectors

# A wider model follows more kinds of taste, and costs more on every request.
COMMON_TRAITS = 40
VIEWER_WIDTH = 24
# The larger a column's scale, the fewer ratings it takes to believe in a taste for it.
TRAIT_SCALE = 0.6
YEAR_SCALE = 0.04
AUDIENCE_SCALE = 0.4
VIEWER_SCALE = 1.2


def trait_matrix(
    films: Sequence[Description], audience: NDArray[np.int32]
) -> csr_array[np.float32]:
    """Ones where a film has a trait that some other film shares, shape (films, traits).

    A film that few have rated borrows its bias and vector from others with its traits.
    """
    named = [_traits(film, int(count)) for film, count in zip(films, audience, strict=True)]
    uses = Counter(trait for traits in named for trait in traits)
    shared = [trait for trait, count in uses.items() if count > 1]
    columns = {trait: column for column, trait in enumerate(shared)}
    held = [[columns[trait] for trait in traits if trait in columns] for traits in named]
    starts = np.cumsum([0, *map(len, held)])
    flat = np.array([column for row in held for column in row], np.int32)
    return csr_array(
        (np.ones(len(flat), np.float32), flat, starts), shape=(len(films), len(columns))
    )


def given_columns(
    ratings: Ratings,
    films: Sequence[Description],
    traits: csr_array[np.float32],
    audience: NDArray[np.int32],
) -> Floats:
    """Plain things that a person may have a taste for, shape (films, columns).

    With these, the fold-in can find a liking for westerns or for old films even where too few
    people share it for a learned factor to form. Each is zero for the average rated film.
    """
    commonest = np.argsort(-(audience @ traits), kind="stable")[:COMMON_TRAITS]
    columns = np.column_stack(
        (
            TRAIT_SCALE * traits[:, commonest].toarray(),
            YEAR_SCALE * release_years(films),
            AUDIENCE_SCALE * np.log1p(audience),
            VIEWER_SCALE * viewer_vectors(ratings, VIEWER_WIDTH),
        )
    )
    return np.asarray(columns - np.average(columns, axis=0, weights=audience), np.float32)


def _traits(film: Description, audience: int) -> list[str]:
    traits = [f"genre {genre}" for genre in film.genres]
    traits += [f"director {director}" for director in film.directors]
    traits += [f"writer {writer}" for writer in film.writers]
    traits += [f"language {language}" for language in film.languages]
    # Training never meets an unrated film, so those join the films with one rating.
    traits.append(f"audience {max(audience, 1).bit_length()}")
    if film.year is not None:
        traits.append(f"decade {film.year // 10}")
    return traits
