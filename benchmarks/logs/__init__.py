"""Measurements of reading logs and drafting profiles."""
