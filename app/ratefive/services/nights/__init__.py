"""Movie nights: friends share a link, and get films that suit them all."""
