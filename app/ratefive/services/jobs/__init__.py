"""Long work: running it, watching it, and starting it when it is due."""
