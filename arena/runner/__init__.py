"""Playing a source of rounds to its end, and storing the games."""
