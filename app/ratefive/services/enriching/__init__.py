"""Descriptions for the films in the catalogue, and films that the data set lacks."""
