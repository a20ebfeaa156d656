"""Staging, building, isolating, starting and ending bot processes."""
