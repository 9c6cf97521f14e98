"""What visitors have told the site."""
