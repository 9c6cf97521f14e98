"""The people who use this site, and what they have told it."""
