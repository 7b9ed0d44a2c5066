"""Measures the figures in docs/figures.md. Run `python -m benchmarks --help`."""
