"""Drafts a profile from a game's logs alone."""
