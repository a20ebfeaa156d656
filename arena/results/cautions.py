"""Reasons to read a division's standings with care."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arena.common.text import counted, listed, listed_briefly
from arena.measures import Measure
from arena.results.dead_stones import dead_stones_caution
from arena.results.games import Games
from arena.stats.misfit import Misfit

_REPEAT_SHARE = 0.5
_MOST_CIRCLES_NAMED = 3
_MOST_NAMED = 5  # Of the groups that have never met, and of the bots in each.
_FEWEST_FAILING = 2  # One entry that fails says nothing of its harness.


def cautions(games: Games, measure: Measure, groups: Mapping[int, int]) -> Iterator[str]:
    """Yield each reason as a phrase.

    `groups` gives each rated bot the number of its group: the bots that games link it to.
    """
    members: dict[int, list[str]] = {}
    for bot, group in groups.items():
        members.setdefault(group, []).append(games.names[bot])
    if len(members) > 1:
        linked = list(members.values())
        spelt = "; ".join(listed_briefly(names, _MOST_NAMED) for names in linked[:_MOST_NAMED])
        if len(linked) > _MOST_NAMED:
            spelt += f"; and {counted(len(linked) - _MOST_NAMED, 'more group')}"
        yield f"some groups have never met, and cannot be compared: {spelt}"
    anchor, terms = games.division.anchor, games.division.terms
    if groups and anchor and anchor not in (games.names[bot] for bot in groups):
        yield f"the anchor {anchor} has no rating, so the mean is 1500"
    if not (terms.repeat or games.division.is_self_play) and games.division.rounds % games.places:
        yield (
            f"with `repeat: false`, the bots get each seat equally often only if `rounds` is a"
            f" multiple of {games.places}"
        )
    if repeats := _count_repeats(games):
        text = f"{repeats:,} games repeat an earlier one move for move"
        cure = "use a larger `book`" if terms.book else "raise `openings`"
        if games.division.is_self_play:
            yield f"{text}; {cure} to vary the games"
        elif measure.repeats_mislead or terms.openings:
            yield f"{text}, so the intervals are too narrow; {cure} to vary the games"
        else:
            yield f"{text}: with no luck in the game or those bots, more rounds add nothing"
    if caution := dead_stones_caution(games):
        yield caution
    if _do_all_entries_fail(games):
        yield (
            f"every game of every entry had a fault, so the harness {games.division.harness} may be"
            " to blame; try `arena check` on an entry that is known to work"
        )
    yield from measure.cautions(games)


def _do_all_entries_fail(games: Games) -> bool:
    """Tell whether several entries played in a harness, and none finished a game cleanly."""
    if not games.division.harness:
        return False
    # Only somebody's own entry has a hash of its code.
    names = {one.id.name for one in games.division.entrants if one.code and not one.is_template}
    entries = [number for number, name in enumerate(games.names) if name in names]
    is_entry = np.isin(games.bots, entries)
    failing = np.unique(games.bots[is_entry & games.at_fault])
    return len(failing) >= _FEWEST_FAILING and not games.is_clean[is_entry.any(axis=1)].any()


def misfit_caution(misfit: Misfit, names: Sequence[object]) -> str | None:
    """Return a phrase that names the results that the ratings cannot describe, if there are any."""
    findings, named = [], set[int]()
    for circle in misfit.circles:
        if named.isdisjoint(circle):
            named.update(circle)
            wins = zip(circle, [*circle[1:], circle[0]], strict=True)
            findings.append(
                listed(f"{names[winner]} beats {names[loser]}" for winner, loser in wins)
            )
    if findings:
        finding = f"in a circle, {'; and in another, '.join(findings[:_MOST_CIRCLES_NAMED])}"
    elif surprise := misfit.surprise:
        finding = (
            f"{names[surprise.bot]} scores {surprise.score:.0%} against {names[surprise.opponent]},"
            f" where their ratings expect {surprise.expected:.0%}"
        )
    else:
        return None
    return (
        f"one rating cannot describe these results: {finding}. The order depends on who else"
        " takes part, so compare bots head to head"
    )


def _count_repeats(games: Games) -> int:
    """Return how many games repeat another, counting only the tables where at least half do."""
    clean = games.is_clean
    table = games.table[clean]
    # The first two seats stand for the seating; the rest barely matter for a warning.
    first, second = games.seating[clean, 0], games.seating[clean, min(1, games.places - 1)]
    if games.division.is_self_play:  # Its seatings are all alike.
        first = second = np.zeros_like(first)
    keys = (table * games.places + first) * games.places + second << 32 | games.fingerprint[clean]
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]] >> 32
    repeats = np.bincount(repeated // games.places**2, minlength=len(games.tables))
    played = np.bincount(table, minlength=len(games.tables))
    return int(repeats[repeats >= _REPEAT_SHARE * played].sum())
