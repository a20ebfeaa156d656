"""The luck of a round: its deal, its seating and its bots' seeds.

All follow from a table's secret and the round's number, through a keyed hash, so that knowing
one of them says nothing about another.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import shake_128
from math import factorial
from random import Random
from struct import unpack
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import Game
from arena.records.terms import Table
from arena.referee.breaches import legal_moves

_OPENING_TRIES = 1000


class GamePlan(NamedTuple):
    """All that is settled before a game. The fields are as in its record."""

    number: int
    seating: tuple[int, ...]
    seeds: Sequence[int]
    setup: str
    opening: Sequence[str]


def draw_deal(game: Game, openings: int, secret: bytes, round_number: int) -> tuple[str, list[str]]:
    """The setup, and the opening's moves."""
    rng = Random(int.from_bytes(shake_128(b"%bdeal %d" % (secret, round_number)).digest(32)))
    if not openings:
        return game.deal(rng), []
    for _ in range(_OPENING_TRIES):
        setup = game.deal(rng)
        state = game.start(setup)
        opening: list[str] = []
        while len(opening) < openings and not state.outcome:
            legal = legal_moves(game, state)
            move = legal[int(rng.random() * len(legal))]
            opening.append(state.play(move) or move)
        if not state.outcome:
            return setup, opening
    raise ArenaError(f"{openings} random plies always end a game of {game.name}; lower `openings`")


def plan_games(game: Game, table: Table, numbers: Iterable[int]) -> Iterator[GamePlan]:
    """Rounds take each order around the table in turn. Seeds are below 2^31."""
    places, secret, dealt = len(table.bots), table.secret, -1
    step = 0 if table.terms.seeds_by_seat else places
    for number in numbers:
        round_number, rotation = divmod(number, places)
        if round_number != dealt:
            setup, opening = draw_deal(game, table.terms.openings, secret, dealt := round_number)
            noise = shake_128(b"%bseeds %d" % (secret, round_number)).digest(4 * places**2)
            seeds = [seed >> 1 for seed in unpack(f"<{places**2}I", noise)]
            seatings = _seatings(places, (round_number + secret[0]) % factorial(places - 1))
        first = rotation * step
        yield GamePlan(number, seatings[rotation], seeds[first : first + places], setup, opening)


@lru_cache(maxsize=1024)
def _seatings(players: int, order: int) -> list[tuple[int, ...]]:
    circle = [0]
    waiting = list(range(1, players))
    while waiting:
        order, choice = divmod(order, len(waiting))
        circle.append(waiting.pop(choice))
    return [(*circle[rotation:], *circle[:rotation]) for rotation in range(players)]
