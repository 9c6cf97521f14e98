"""What films have in common. A film that few have rated borrows from others with its traits."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.data import Description


def trait_matrix(
    films: Sequence[Description], audience: NDArray[np.int64]
) -> csr_array[np.float32]:
    """Ones where a film has a trait, shape (films, traits). A trait of one film alone is none."""
    named = [_traits(film, int(count)) for film, count in zip(films, audience, strict=True)]
    uses = Counter(trait for traits in named for trait in traits)
    columns = {trait: column for column, trait in enumerate(t for t in uses if uses[t] > 1)}
    held = [[columns[trait] for trait in traits if trait in columns] for traits in named]
    starts = np.cumsum([0, *map(len, held)])
    flat = np.array([column for row in held for column in row], np.int32)
    return csr_array(
        (np.ones(len(flat), np.float32), flat, starts), shape=(len(films), len(columns))
    )


def _traits(film: Description, audience: int) -> list[str]:
    traits = [f"genre {genre}" for genre in film.genres]
    traits += [f"director {director}" for director in film.directors]
    # Training never meets an unrated film, so those join the films with one rating.
    traits.append(f"audience {max(audience, 1).bit_length()}")
    if film.year is not None:
        traits.append(f"decade {film.year // 10}")
    return traits
