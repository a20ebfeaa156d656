"""The tables and rounds of each format."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, combinations_with_replacement, count, product
from math import comb

from arena.records.manifest import Division, Member

VERSUS = "versus"
_FIRST_BLOCK = 20
_LARGEST_BLOCK = 2500


def planned_rounds(division: Division) -> int:
    bots, seats = len(division.playing), division.players
    if division.format == VERSUS:
        return division.rounds
    if bots < seats:
        return 0
    if division.format == "adaptive":
        enough_to_link_all = -((1 - bots) // (seats - 1))
        return max(division.games * bots // seats**2, enough_to_link_all)
    if division.format == "gauntlet":
        return 0 if division.entrants[0].left_out else comb(bots - 1, seats - 1) * division.rounds
    return comb(bots, seats) * division.rounds


def planned_games(division: Division) -> int:
    return planned_rounds(division) * division.players


def fixed_tables(division: Division, at_hand: int) -> Iterator[tuple[Member, ...]]:
    """The tables of a round-robin or a gauntlet, one at a time: there may be very many.

    They come in stretches that need only `at_hand` bots, which a worker can keep running.
    """
    playing, seats = division.playing, division.players
    if not planned_rounds(division):
        return iter(())
    if division.format == "gauntlet":
        return ((playing[0], *others) for others in combinations(playing[1:], seats - 1))
    size = max(1, at_hand // seats)
    groups = [playing[start : start + size] for start in range(0, len(playing), size)]
    return (
        tuple(chain.from_iterable(parts))
        for chosen in combinations_with_replacement(range(len(groups)), seats)
        for parts in product(*(combinations(groups[n], k) for n, k in Counter(chosen).items()))
    )


def round_blocks(rounds: int | None) -> Iterator[range]:
    """Stretches of rounds that each table plays before the next stretch starts. Short ones give
    every table results early; long ones spare starting bots."""
    start = 0
    for number in count():
        if start == rounds:
            return
        stop = start + min(_FIRST_BLOCK * 5 ** min(number, 9), _LARGEST_BLOCK)
        stop = stop if rounds is None else min(stop, rounds)
        yield range(start, stop)
        start = stop


def rounds_called_for(
    division: Division, tables: Mapping[int, tuple[Member, ...]], picks: Iterable[tuple[int, int]]
) -> dict[int, int]:
    """For the stored `tables` of the division's context, how many of their first rounds count."""
    playing = set(division.playing)
    current = {id: members for id, members in tables.items() if playing.issuperset(members)}
    if division.format == "adaptive":
        budget = planned_rounds(division)
        called: Counter[int] = Counter()
        for table_id, rounds in picks:
            if table_id in current and budget:
                called[table_id] += min(rounds, budget)
                budget -= min(rounds, budget)
        return called
    first = division.entrants[0].member
    return {
        id: division.rounds
        for id, members in current.items()
        if (division.format != "gauntlet" or first in members)
        and (division.format != VERSUS or members[0] == first)
    }
