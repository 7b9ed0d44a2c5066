"""Ghosts in a real Ikemen GO, which whoever runs this supplies."""
