"""Measurements of the report and of the measures of likeness."""
