"""Which of a film's facts go with its stars, and which merely repeat each other."""

import numpy as np
import pandas as pd

from ratefive_models.lab.exploring.results import FactStudy, Statistics
from ratefive_models.lab.facts import FactTable

FEWEST_RATINGS = 5  # a mean of fewer is mostly noise
FEWEST_FILMS = 10
GENRES = 8  # the commonest
# Caps the inflation at about 1 / RIDGE, where other facts wholly explain a fact.
RIDGE = 1e-4


def study_facts(facts: FactTable, stats: Statistics) -> FactStudy | None:
    """None if there are too few films, or facts, to say anything."""
    table = pd.DataFrame(
        np.column_stack((facts.numbers, np.log(stats.audience), facts.genres[:, :GENRES])),
        columns=[*facts.number_names, "audience", *facts.genre_names[:GENRES]],
    )
    enough = stats.audience >= FEWEST_RATINGS
    table, stars = table[enough], pd.Series(stats.means)[enough]
    table = table.loc[:, (table.count() >= FEWEST_FILMS) & (table.nunique() > 1)]
    if table.empty or stars.nunique() < 2:
        return None
    # The inflation is 1 / (1 − R²) of each fact on the others: the inverse's diagonal.
    complete = table.fillna(table.mean()).corr().to_numpy()
    inverse = np.linalg.inv(complete + RIDGE * np.eye(len(complete)))
    return FactStudy(
        len(table),
        FEWEST_RATINGS,
        list(table.columns),
        with_stars=table.corrwith(stars).fillna(0).tolist(),
        correlations=table.corr().fillna(0).to_numpy().tolist(),
        inflations=np.diag(inverse).clip(1).tolist(),
    )
