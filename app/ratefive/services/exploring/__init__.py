"""The Explore pages and the studies. Jobs work them out; pages only read the results."""
