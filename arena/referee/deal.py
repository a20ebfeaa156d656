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
from arena.records.played import unpack_seeds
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


def draw_games(table: Table, round_number: int) -> list[tuple[tuple[int, ...], list[int]]]:
    """For each game of a round, each seat's bot (its index in the table) and its seed below 2^31.

    Rounds take each order around the table in turn.
    """
    players = len(table.bots)
    noise = shake_128(b"%bseeds %d" % (table.secret, round_number)).digest(4 * players * players)
    seeds = [seed >> 1 for seed in unpack_seeds(noise)]
    step = 0 if table.terms.seeds_by_seat else players
    seatings = _seatings(players, (round_number + table.secret[0]) % factorial(players - 1))
    return [(seatings[n], seeds[n * step : n * step + players]) for n in range(players)]


@lru_cache(maxsize=1024)
def _seatings(players: int, order: int) -> list[tuple[int, ...]]:
    circle = [0]
    waiting = list(range(1, players))
    while waiting:
        order, choice = divmod(order, len(waiting))
        circle.append(waiting.pop(choice))
    return [(*circle[rotation:], *circle[:rotation]) for rotation in range(players)]
