"""What a reader is told of a division's game. Standings need no rules, so it may be missing."""

from random import Random
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.text import counted, listed
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import Terms


class GameFacts(NamedTuple):
    """What pages say of a game that only the game's own code knows."""

    seats: list[str]  # The name of each side.
    is_dealt: bool = True  # Whether one round starts otherwise than the next.
    balance_caveat: str = ""  # Why these games cannot show whether the game is fair.
    missing: str = ""  # Why the game cannot be loaded.
    move_noun: str = "move"  # What the game's players count its length in.
    plies_in_a_move: int = 1
    is_for_points: bool = False  # Whether the game ranks by points.
    records_moves: bool = True  # A game that starts the bots itself tells arena of no move.

    def spell_length(self, plies: int) -> str:
        """Spell a number of plies as the game's players count, such as "41 moves" for 81."""
        return counted(-(-plies // self.plies_in_a_move), self.move_noun)

    def after(self, plies: int) -> str:
        """Return a clause such as ", after 41 moves", or nothing if the moves are not known."""
        return f", after {self.spell_length(plies)}" if self.records_moves else ""


def facts_of(terms: Terms) -> GameFacts:
    """Ask the game for its facts. One that cannot be loaded gets plain ones, with the cause."""
    sides, is_for_points = terms.game.sides, terms.game.rank_by == "points"
    try:
        game = load_game(terms.game)
        with blaming(game.name):
            has_openings = bool(terms.openings or terms.book)
            return GameFacts(
                is_dealt=has_openings or traits_of(game).has_chance or bool(game.deal(Random(0))),
                seats=[listed(map(game.seat_name, side)) for side in sides],
                balance_caveat=hooks_of(game).balance_caveat(terms.openings),
                move_noun=hooks_of(game).move_noun,
                plies_in_a_move=hooks_of(game).plies_in_a_move,
                is_for_points=is_for_points,
                records_moves=not hooks_of(game).keeps_clocks,
            )
    except ArenaError as error:
        seats = [listed(f"Seat {seat}" for seat in side) for side in sides]
        return GameFacts(seats, missing=str(error).splitlines()[0], is_for_points=is_for_points)
