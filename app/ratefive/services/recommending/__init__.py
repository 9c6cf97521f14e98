"""From a person’s answers to picks, predictions and similar titles."""
