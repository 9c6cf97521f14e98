"""Views of the catalogue to wander through, from the data set's ratings alone."""
