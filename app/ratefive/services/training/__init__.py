"""Training snapshots, and choosing the one that serves."""
