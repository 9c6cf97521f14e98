"""Wandering through the catalogue. Jobs make the atlas and the studies; pages only read them."""
