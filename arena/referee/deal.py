"""The luck of a round: its deal, its seating and its bots' seeds.

All follow from a table's secret and the round's number, through a keyed hash, so that knowing
one of them says nothing about another.
"""

from functools import lru_cache
from hashlib import shake_128
from math import factorial
from random import Random
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import Game
from arena.records.terms import Table

_OPENING_TRIES = 1000


class Deal(NamedTuple):
    setup: str
    opening: tuple[str, ...]


def draw_deal(game: Game, openings: int, secret: bytes, round_number: int) -> Deal:
    rng = Random(int.from_bytes(shake_128(b"%bdeal %d" % (secret, round_number)).digest(32)))
    if not openings:
        return Deal(game.deal(rng), ())
    for _ in range(_OPENING_TRIES):
        setup = game.deal(rng)
        state = game.start(setup)
        opening: list[str] = []
        while len(opening) < openings and not state.outcome:
            legal = state.legal_moves()
            opening.append(state.play(legal[int(rng.random() * len(legal))]))
        if not state.outcome:
            return Deal(setup, tuple(opening))
    raise ArenaError(f"{openings} random plies always end a game of {game.name}; lower `openings`")


def draw_seeds(table: Table, slot: int) -> list[int]:
    """A seed below 2^31 for each seat."""
    players = len(table.bots)
    number = slot // players if table.terms.seeds_by_seat else slot
    bits = int.from_bytes(shake_128(b"%bseeds %d" % (table.secret, number)).digest(4 * players))
    return [bits >> shift & 0x7FFF_FFFF for shift in range(0, 32 * players, 32)]


def draw_seating(table: Table, slot: int) -> tuple[int, ...]:
    """For each seat, the index of its bot. Rounds take each order around the table in turn."""
    players = len(table.bots)
    round_number, rotation = divmod(slot, players)
    return _seating(players, (round_number + table.secret[0]) % factorial(players - 1), rotation)


@lru_cache(maxsize=1024)
def _seating(players: int, order: int, rotation: int) -> tuple[int, ...]:
    circle = [0]
    waiting = list(range(1, players))
    while waiting:
        order, choice = divmod(order, len(waiting))
        circle.append(waiting.pop(choice))
    return (*circle[rotation:], *circle[:rotation])
