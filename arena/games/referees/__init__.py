"""A game may be a folder with a `game.yaml`, for a referee that starts and times the bots itself.

These modules read that file, keep the folder, spell the referee's command and read its result.
They start no process.
"""
