"""What the product does, as plain functions that pages, API and commands all call."""
