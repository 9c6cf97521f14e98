"""The ranker's weights for today's viewers, where the data set holds none to learn them from.

`python -m benchmarks.today --tune` finds them, on people whom no benchmark tests.
"""

# For a history of 5 ratings, and of 100. A column that is missing here keeps its starting weight.
LENGTHS = (5, 100)
WEIGHTS: dict[str, tuple[float, float]] = {
    "seen": (0.5, 0.5),
    "regard": (0.3, 0.3),
    "borrowed": (0, 0),
    "lovers": (-0.9, -0.9),
}
