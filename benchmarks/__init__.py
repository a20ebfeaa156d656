"""Measurements of arena. `python -m benchmarks --help` lists them."""
