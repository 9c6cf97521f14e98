"""Views of the catalogue to wander through."""
