"""This package plays a source of rounds to its end, and stores the games."""
