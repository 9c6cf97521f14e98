"""The classic methods, behind one interface, so that they can be compared and tuned."""
