"""Each adapter puts the games of one outside library behind arena's interface.

An adapter imports its library, so it is itself imported only when one of its games is asked for.
It has `game_class(name)`, which makes one game's class, and `listing()`, for `arena games`.
This folder must not get a `rules.py`, which would make it a built-in game.
"""
