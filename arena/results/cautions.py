"""Reasons to read a division's standings with care."""

from collections.abc import Iterator, Mapping

import numpy as np

from arena.results.games import Games
from arena.store.arrays import NO_FAULT
from arena.text import listed

_REPEAT_SHARE = 0.5
_BARELY_UNEVEN = 0.02


def cautions(games: Games, groups: Mapping[int, int]) -> Iterator[str]:
    """`groups` has, for each rated bot, the group of those that games link it to."""
    members: dict[int, list[str]] = {}
    for bot, group in groups.items():
        members.setdefault(group, []).append(games.names[bot])
    if len(members) > 1:
        spelt = "; ".join(map(listed, members.values()))
        yield f"some groups have never met, and cannot be compared: {spelt}"
    anchor = games.division.anchor
    if groups and anchor and anchor not in (games.names[bot] for bot in groups):
        yield f"the anchor {anchor} has no rating, so the mean is 1500"
    if repeats := _repeats(games):
        yield (
            f"{repeats:,} games repeat an earlier one move for move, so the intervals are too"
            " narrow; raise `openings` to vary the games"
        )
    uneven = np.abs(games.scores[games.fault_seat == NO_FAULT] - 1 / games.seats)
    if (decided := uneven[uneven > 1e-9]).size and np.quantile(decided, 0.9) < _BARELY_UNEVEN:
        yield "this game's shares are all but equal whoever wins, so its ratings barely differ"


def _repeats(games: Games) -> int:
    """How many games repeat another, at the tables where at least half do."""
    clean = games.fault_seat == NO_FAULT
    table = games.table[clean]
    # The first two seats stand for the seating; the rest barely matter for a warning.
    first, second = games.seating[clean, 0], games.seating[clean, 1]
    keys = (table * games.seats + first) * games.seats + second << 32 | games.fingerprint[clean]
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]] >> 32
    repeats = np.bincount(repeated // games.seats**2, minlength=len(games.tables))
    played = np.bincount(table, minlength=len(games.tables))
    return int(repeats[repeats >= _REPEAT_SHARE * played].sum())
