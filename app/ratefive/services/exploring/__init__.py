"""Wandering through the catalogue. Jobs make the explored and the studies; pages only read them."""
