"""Scores methods on held-out ratings: all of them side by side, or one under many settings."""
