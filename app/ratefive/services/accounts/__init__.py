"""Guests, members and the admin: who they are, and what they may do."""
