"""This package holds arena's mathematics: ratings, intervals, tests, tuning and matching.

It takes arrays and returns numbers, and does no I/O. An array's shape is written as the things
that index it: `[round, place]` has a row for each round and a column for each place at its table.

Adaptive picks, Swiss pairings and tunings are worked out again when a run is resumed. A change to
the order of the arithmetic, or to the use of random numbers, can stop stored games from counting.
"""
