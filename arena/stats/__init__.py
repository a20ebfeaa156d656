"""Ratings, intervals and the sequential test: arrays in, numbers out."""
