"""What the models say about each film for one person."""
