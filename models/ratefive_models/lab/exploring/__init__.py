"""The map, shelves, pairs and statistics of the Explore pages, and the admin's studies."""
