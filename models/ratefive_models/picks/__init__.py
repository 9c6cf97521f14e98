"""From one person's answers to a list of films: signals score, and one ranker chooses."""
