"""Ghosts as partners, in a small game of two against two."""
