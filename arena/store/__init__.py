"""This package keeps results in SQLite, for any number of readers and one writer."""
