"""A side is the seats that one bot fills in a game: one seat, or a team's.

Every SDK bot imports this module, so it stands apart from the records that are slow to import.
"""

from typing import Any

Sides = tuple[tuple[int, ...], ...]  # The seats that each bot of a table fills.


def as_teams(value: Any, players: int) -> Sides:
    """Return a game's `teams` attribute as sides, or () if it does not describe teams.

    To describe teams, it must put each seat in exactly one, and at least two seats together.
    """
    if not isinstance(value, tuple | list):
        return ()
    if not all(isinstance(team, tuple | list | range) and team for team in value):
        return ()
    seats = [seat for team in value for seat in team]
    is_whole = all(type(seat) is int for seat in seats) and sorted(seats) == list(range(players))
    return tuple(map(tuple, value)) if is_whole and len(value) < players else ()


def sides_of(teams: Sides, players: int) -> Sides:
    """Return the seats of each side. Without teams, each seat is a side of its own."""
    return teams or tuple((seat,) for seat in range(players))
