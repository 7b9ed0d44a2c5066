"""Measurements of the rival and of countering ghosts. Every opponent in them is scripted."""
