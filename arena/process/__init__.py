"""This package copies, builds, isolates, starts, measures and ends the programs that play."""
