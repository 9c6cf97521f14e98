"""What is built from films' facts. It can be built again without retraining the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.content.cold_start import ColdStart
from ratefive_models.content.grades import Grades
from ratefive_models.content.kinds import Kinds
from ratefive_models.content.moods import Moods
from ratefive_models.content.series import Series
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.content.traits import Traits


@dataclass(frozen=True)
class Content:
    audience: NDArray[np.int32]  # (films,) how many of the data set's people rated each
    grades: Grades
    kinds: Kinds
    traits: Traits
    moods: Moods
    series: Series
    similar: SimilarTitles
    cold_start: ColdStart
