"""Jellyfin, Plex and Letterboxd: linking members' accounts, and what flows in from them."""
