"""Comparing methods on the site's own data set, and tuning them."""
