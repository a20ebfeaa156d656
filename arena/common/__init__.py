"""This package has the small helpers that every other part of arena may use."""
