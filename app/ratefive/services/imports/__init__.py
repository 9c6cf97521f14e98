"""Ratings on their way in from a personal file, and on their way out again."""
