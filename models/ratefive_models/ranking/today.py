"""The ranker's weights for today's viewers, where the data set holds none to learn them from.

`python -m benchmarks.today --tune` finds them, on people whom no benchmark tests.
"""

# For a history of 5 ratings, and of 100. A column that is missing here keeps its starting weight.
LENGTHS = (5, 100)
WEIGHTS: dict[str, tuple[float, float]] = {
    "loved_by_wide_circle": (0.09, -0.17),
    "loved_by_close_circle": (0.04, 0.1),
    "watched_by_close_circle": (0.03, 0.03),
    "ease_broad": (0.05, 0.27),
    "ease_fine": (-0.04, 0.15),
    "logistic": (0.0, 0.0),
    "kind": (1.54, 3.82),
    "language": (0.19, 0.65),
    "country": (0.51, 1.44),
    "director": (0.23, 3.08),
    "lead": (0.67, 2.57),
    "era": (0.15, 1.7),
    "mood": (0.88, 3.36),
    "fans": (0.07, 1.35),
    "stars": (0.16, 0.11),
    "usual_stars": (-0.35, -0.39),
    "dud_chance": (-2.17, -2.78),
    "lovers": (-0.03, -0.21),
    "audience": (-0.16, 0.07),
    "seen": (0.23, 0.19),
    "regard": (0.31, 0.25),
    "borrowed": (0.0, 0.0),
}
