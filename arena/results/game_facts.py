"""What a reader is told of a division's game. Standings need no rules, so it may be missing."""

from random import Random
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.text import listed
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import Terms


class GameFacts(NamedTuple):
    seats: list[str]  # The name of each side.
    is_dealt: bool = True
    balance_caveat: str = ""
    missing: str = ""  # Why the game cannot be loaded.


def facts_of(terms: Terms) -> GameFacts:
    sides = terms.game.sides
    try:
        game = load_game(terms.game)
        with blaming(game.name):
            is_dealt = bool(
                terms.openings or terms.book or traits_of(game).has_chance or game.deal(Random(0))
            )
            names = [listed(map(game.seat_name, side)) for side in sides]
            return GameFacts(names, is_dealt, hooks_of(game).balance_caveat(terms.openings))
    except ArenaError as error:
        return GameFacts(
            [listed(f"Seat {seat}" for seat in side) for side in sides],
            missing=str(error).splitlines()[0],
        )
