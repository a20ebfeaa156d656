"""Bots as people hand them in: zips, notebooks, plain folders and course sites' downloads."""
