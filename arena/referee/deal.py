"""The luck of a round: its deal, its seating and its bots' seeds.

All follow from a table's secret and the round's number, through a keyed hash, so that knowing
one of them says nothing about another.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import shake_128
from math import factorial
from random import Random
from struct import Struct
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.games import Game, steps
from arena.games.chance import Luck
from arena.records.terms import Opening, Sides, Table
from arena.referee.breaches import play_at_random

_OPENING_TRIES = 1000


class GamePlan(NamedTuple):
    """All that is settled before a game. The fields are as in its record."""

    number: int
    seating: tuple[int, ...]
    seeds: Sequence[int]
    setup: str
    opening: Sequence[str]
    luck: Luck = b""


_plan = partial(tuple.__new__, GamePlan)  # Quicker than its own constructor.


def draw_deal(
    game: Game, openings: int, secret: bytes, round_number: int, line: Opening | None = None
) -> tuple[str, list[str], bytes]:
    """The setup, the opening's moves, and the secret that fixes chance in mid-game."""
    noise = shake_128(b"%bdeal %d" % (secret, round_number)).digest(64)
    rng, luck = Random(int.from_bytes(noise[:32])), noise[32:]
    if line:
        return _deal_for(game, line, rng)
    if not openings:
        return game.deal(rng), [], luck
    for _ in range(_OPENING_TRIES):
        setup = game.deal(rng)
        state = steps.start(game, setup, luck)
        opening: list[str] = []
        while len(opening) < openings and not state.outcome:
            opening += play_at_random(game, state, rng).values()
        if not state.outcome:
            return setup, opening, luck
    raise ArenaError(f"{openings} random plies always end a game of {game.name}; lower `openings`")


def _deal_for(game: Game, line: Opening, rng: Random) -> tuple[str, list[str], bytes]:
    """Where a game has luck, not every deal need suit a line of its book."""
    for _ in range(_OPENING_TRIES):
        setup, luck = game.deal(rng) if line.setup is None else line.setup, rng.randbytes(32)
        if line.setup is not None:
            return setup, list(line.moves), luck
        with suppress(ValueError):
            if not steps.position(game, setup, luck, line.moves).outcome:
                return setup, list(line.moves), luck
    raise ArenaError(f"the book's line {' '.join(line.moves)} fits too few deals; remove it")


def plan_games(
    game: Game, table: Table, numbers: Iterable[int], lines: Mapping[int, Opening] | None = None
) -> Iterator[GamePlan]:
    """Rounds take each order around the table in turn. Seeds are below 2^31. `lines` are a
    book's, by round."""
    places, seats, secret, dealt = len(table.bots), game.players, table.secret, -1
    step = 0 if table.terms.seeds_by_seat or table.terms.common_deals else seats
    sides, orders, layout = (
        table.terms.game.sides,
        factorial(places - 1),
        Struct(f"<{places * seats}I"),
    )
    for number in numbers:
        round_number, rotation = divmod(number, places)
        if round_number != dealt:
            deal = draw_deal(
                game,
                table.terms.openings,
                secret,
                dealt := round_number,
                lines[round_number] if lines else None,
            )
            noise = shake_128(b"%bseeds %d" % (secret, round_number)).digest(layout.size)
            seeds = [seed >> 1 for seed in layout.unpack(noise)]
            seatings = _seatings(sides, (round_number + secret[0]) % orders)
        first = rotation * step
        yield _plan((number, seatings[rotation], seeds[first : first + seats], *deal))


@lru_cache(maxsize=1024)
def _seatings(sides: Sides, order: int) -> list[tuple[int, ...]]:
    circle = [0]
    waiting = list(range(1, len(sides)))
    while waiting:
        order, choice = divmod(order, len(waiting))
        circle.append(waiting.pop(choice))
    by_seat = sorted((seat, number) for number, side in enumerate(sides) for seat in side)
    return [
        tuple(circle[(side + rotation) % len(sides)] for _, side in by_seat)
        for rotation in range(len(sides))
    ]
