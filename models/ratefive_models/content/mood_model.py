"""Gives moods to films without labels, by a ridge regression learned from the labelled films.

degree(mood) = weights(mood) · [a film's terms, its viewers] + usual degree(mood)
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from sklearn.linear_model import Ridge

from ratefive_models.content.moods import Moods
from ratefive_models.content.tfidf import RatingSummary, Terms
from ratefive_models.data import Description

# With fewer labelled films to learn from, the others' moods stay unknown.
FEWEST_LABELLED = 200
# Higher trusts common terms, such as genres, more than rare ones, such as names.
PENALTY = 2.0
# The solver's. Lower takes longer, and changes few degrees.
TOLERANCE = 0.02
# The leading dimensions of viewers that are used. More cost time, and tell little of mood.
VIEWER_WIDTH = 24
# Where each degree begins. A regression draws guesses towards the middle, so plain rounding would
# give a film a touch of many moods, and few clear ones.
THRESHOLDS = (0.9, 1.2, 2.3)


def infer_moods(films: Sequence[Description], terms: Terms, summary: RatingSummary) -> Moods:
    """Labels stay as they are. A film with no term and no viewers gets no moods."""
    moods = Moods.labelled(films)
    is_labelled = moods.known()
    if is_labelled.sum() < FEWEST_LABELLED:
        return moods
    # Every labelled film has text, and many others have none. So every second labelled film goes
    # without its text, and the model learns to manage either way.
    keeps_text = ~is_labelled | (np.cumsum(is_labelled) % 2 == 0)
    text = diags_array(keeps_text.astype(np.float32)) @ terms.text
    viewers = summary.viewers[:, :VIEWER_WIDTH] * (summary.audience > 0)[:, None]
    inputs = csr_array(hstack([terms.facts, text, csr_array(viewers)]))
    wanted = np.flatnonzero(~is_labelled & (np.diff(inputs.indptr) > 0))
    if not len(wanted):
        return moods
    examples = inputs[is_labelled]
    met = np.unique(examples.indices)
    model = Ridge(PENALTY, solver="sparse_cg", tol=TOLERANCE)
    model.fit(examples[:, met], moods.degrees[:, is_labelled].T.astype(np.float32))
    degrees = moods.degrees.copy()
    degrees[:, wanted] = np.digitize(model.predict(inputs[wanted][:, met]).T, THRESHOLDS)
    return Moods(moods.names, degrees)
