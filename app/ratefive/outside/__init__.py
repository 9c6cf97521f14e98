"""Clients for the household's other services: requests out, typed records in."""
