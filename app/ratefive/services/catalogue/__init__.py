"""Which films there are, and how they are found."""
