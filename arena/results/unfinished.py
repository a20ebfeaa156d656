"""The tables that still lack games, each laid at the door of its least-played bot."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from arena.formats.base import Bots, Format

_MOST_LISTED = 20_000
_ANY_AT_HAND = 20


class Unfinished(NamedTuple):
    owner: str
    owners_games: int
    bots: Bots
    rounds: int  # All that the table is due.


def unfinished(format: Format, stored: Mapping[Bots, int]) -> list[Unfinished]:
    """`stored` has each table's games that count, by its bots in sorted order."""
    played: Counter[str] = Counter()
    for bots, games in stored.items():
        for bot in bots:
            played[bot.name] += games
    references = set(format.references)

    def tables() -> Iterator[Unfinished]:
        for some, stretch in format.schedule(_ANY_AT_HAND):
            if stretch.start:  # Every table has come up by now.
                return
            rounds = format.rounds_counted(bots := tuple(sorted(some)))
            if stored.get(bots, 0) < rounds * len(bots):
                owner = min((bot.name in references, played[bot.name], bot.name) for bot in bots)
                yield Unfinished(owner[2], owner[1], bots, rounds)

    return list(islice(tables(), _MOST_LISTED)) if format.planned_games() else []
