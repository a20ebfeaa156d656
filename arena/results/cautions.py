"""Reasons to read a division's standings with care."""

from collections.abc import Iterator, Mapping

import numpy as np

from arena.common.text import listed
from arena.results.games import Games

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
        text = f"{repeats:,} games repeat an earlier one move for move"
        if games.division.rank_by == "points" and not games.division.terms.openings:
            yield f"{text}: with no luck in the game or those bots, more rounds add nothing"
        else:
            cure = "use a larger `book`" if games.division.terms.book else "raise `openings`"
            yield f"{text}, so the intervals are too narrow; {cure} to vary the games"
    if games.points is not None and games.division.rank_by == "points":
        if unknown := int(np.isnan(games.points).any(axis=1).sum()):
            yield f"{unknown:,} games have no points, and count only against a bot at fault"
        at_fault, clean = games.points[games.at_fault], games.points[games.is_clean]
        if at_fault.size and clean.size and at_fault.mean() > clean.mean():
            yield "a fault earns more points than an average game; set the game's `lowest_points`"
        return
    uneven = np.abs(games.scores[games.is_clean] - 1 / games.places)
    if (decided := uneven[uneven > 1e-9]).size and np.quantile(decided, 0.9) < _BARELY_UNEVEN:
        advice = "" if games.points is None else "; use `rank_by: points`"
        yield f"this game's shares are all but equal whoever wins, so ratings barely differ{advice}"


def _repeats(games: Games) -> int:
    """How many games repeat another, at the tables where at least half do."""
    clean = games.is_clean
    table = games.table[clean]
    # The first two seats stand for the seating; the rest barely matter for a warning.
    first, second = games.seating[clean, 0], games.seating[clean, min(1, games.places - 1)]
    keys = (table * games.places + first) * games.places + second << 32 | games.fingerprint[clean]
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]] >> 32
    repeats = np.bincount(repeated // games.places**2, minlength=len(games.tables))
    played = np.bincount(table, minlength=len(games.tables))
    return int(repeats[repeats >= _REPEAT_SHARE * played].sum())
