"""The ranker's weights for today's viewers, where the data set holds none to learn them from.

`python -m benchmarks.today --tune` finds them, on people whom no benchmark tests.
"""

# For a history of 5 ratings, and of 100. A column that is missing here keeps its starting weight.
LENGTHS = (5, 100)
WEIGHTS: dict[str, tuple[float, float]] = {
    "loved_by_wide_circle": (0.07, -0.17),
    "loved_by_close_circle": (0.05, 0.1),
    "watched_by_close_circle": (0.02, 0.03),
    "ease_broad": (0.06, 0.26),
    "ease_fine": (-0.05, 0.15),
    "kind": (1.55, 3.88),
    "language": (0.25, 0.77),
    "country": (0.07, 1.19),
    "director": (0.23, 3.1),
    "lead": (0.66, 2.53),
    "era": (0.14, 1.58),
    "mood": (0.88, 3.31),
    "fans": (0.07, 1.36),
    "stars": (0.13, 0.1),
    "usual_stars": (-0.3, -0.34),
    "dud_chance": (-2.25, -2.93),
    "lovers": (-0.05, -0.25),
    "audience": (-0.12, 0.12),
    "seen": (0.24, 0.19),
    "regard": (0.3, 0.24),
    "borrowed": (0.0, 0.0),
}
