"""What a reader is told of a division's game. Standings need no rules, so it may be missing."""

from random import Random
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.records.terms import Terms


class GameFacts(NamedTuple):
    seats: list[str]
    is_dealt: bool = True
    balance_caveat: str = ""
    missing: str = ""  # Why the game cannot be loaded.


def facts_of(terms: Terms) -> GameFacts:
    seats = range(terms.game.players)
    try:
        game = load_game(terms.game)
        with blaming(game.name):
            is_dealt = bool(terms.openings or game.deal(Random(0)))
            names = [str(game.seat_name(seat)) for seat in seats]
            return GameFacts(names, is_dealt, game._balance_caveat(terms.openings))
    except ArenaError as error:
        return GameFacts([f"Seat {seat}" for seat in seats], missing=str(error).splitlines()[0])
