"""Ghosts in Ikemen GO: a mod in the game, and the Python that it talks to."""
