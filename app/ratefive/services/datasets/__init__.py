"""Loading a data set of ratings, and switching to it."""
