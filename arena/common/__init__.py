"""Small helpers that every other part of arena may use."""
