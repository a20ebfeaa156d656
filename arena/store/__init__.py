"""A league's results in SQLite: any number of readers, and one writer."""
