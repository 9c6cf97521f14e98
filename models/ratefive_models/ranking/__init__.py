"""From features to a list, with its reasons."""
