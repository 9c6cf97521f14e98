"""The mathematics of Rate Five: arrays in, arrays out."""
