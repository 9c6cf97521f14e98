"""Which film a row of a file, or of a data set, means."""
