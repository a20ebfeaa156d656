"""The tables that still lack games. A ladder shares out its play, and marks ranks, by these."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from arena.formats.base import Bots, Format

_MOST_LISTED = 20_000
_ANY_AT_HAND = 20  # A schedule asks how many bots can run at once, which only changes its order.


class Unfinished(NamedTuple):
    """A table that lacks games."""

    owner: str  # The bot that needs them most: the one with the fewest games that is no reference.
    owners_games: int
    bots: Bots
    rounds: int  # All the rounds that the table is due.


def unfinished(format: Format, stored: Mapping[Bots, int]) -> list[Unfinished]:
    """Return the tables that lack games, up to a limit.

    `stored` has the number of games that count at each table, by its bots in sorted order.
    """
    played: Counter[str] = Counter()
    for bots, games in stored.items():
        for bot in bots:
            played[bot.name] += games
    references = set(format.references)

    def tables() -> Iterator[Unfinished]:
        for scheduled_bots, stretch in format.schedule(_ANY_AT_HAND):
            if stretch.start:  # Every table has come up by now.
                return
            bots = tuple(sorted(scheduled_bots))
            rounds = format.rounds_counted(bots)
            if stored.get(bots, 0) < rounds * format.division.terms.games_in_a_round:
                names = [bot.name for bot in bots]
                owner = min(names, key=lambda name: (name in references, played[name], name))
                yield Unfinished(owner, owners_games=played[owner], bots=bots, rounds=rounds)

    return list(islice(tables(), _MOST_LISTED)) if format.planned_games() else []
