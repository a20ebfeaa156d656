"""This module draws the luck of a round: its deal, its seating and its bots' seeds.

All follow from a table's secret and the round's number, through a keyed hash, so that knowing
one of them says nothing about another. Stored games count only while these draws stay the same.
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
from arena.games.traits import traits_of
from arena.protocol import SECRET_MOVE
from arena.records.sides import Sides
from arena.records.tables import Table
from arena.records.terms import Opening
from arena.referee.breaches import play_own_moves, random_step

_OPENING_TRIES = 1000


class GamePlan(NamedTuple):
    """A plan holds all that is settled before one game starts."""

    number: int  # The game's position at its table: `round * places + rotation`.
    seating: tuple[int, ...]  # The place at the table of the bot in each seat.
    seeds: Sequence[int]  # The seed that the bot in each seat is sent, below 2^31.
    setup: str  # The game's own text for the deal.
    opening: Sequence[str]  # The moves that are made before any bot is asked.
    luck: Luck = b""  # The secret that fixes chance in mid-game.


_plan_from_tuple = partial(tuple.__new__, GamePlan)  # This is quicker than its own constructor.


def draw_deal(
    game: Game, openings: int, secret: bytes, round_number: int, line: Opening | None = None
) -> tuple[str, list[str], bytes]:
    """Return a round's setup, its opening moves, and the secret that fixes chance in mid-game.

    The opening is a book's `line` if one is given, and otherwise `openings` random plies. This
    raises ArenaError if no deal is found that the opening leaves unfinished.
    """
    noise = shake_128(b"%bdeal %d" % (secret, round_number)).digest(64)
    rng = Random(int.from_bytes(noise[:32]))
    luck = noise[32:]
    if line:
        return _deal_for_line(game, line, rng)
    if not openings:
        return game.deal(rng), [], luck
    if traits_of(game).is_hosted:  # Its host draws each move once the game has listed the choices.
        return game.deal(rng), [SECRET_MOVE] * openings, luck
    for _ in range(_OPENING_TRIES):
        setup = game.deal(rng)
        state = steps.start(game, setup, luck)
        opening: list[str] = []
        while len(opening) < openings and not state.outcome:
            opening += play_own_moves(game, state, random_step(game, state, rng)).values()
        if not state.outcome:
            return setup, opening, luck
    raise ArenaError(f"{openings} random plies always end a game of {game.name}; lower `openings`")


def _deal_for_line(game: Game, line: Opening, rng: Random) -> tuple[str, list[str], bytes]:
    """Return a deal in which a book's line can be played. With luck, not every deal will do."""
    if line.setup is not None:
        return line.setup, list(line.moves), rng.randbytes(32)
    for _ in range(_OPENING_TRIES):
        setup = game.deal(rng)
        luck = rng.randbytes(32)
        with suppress(ValueError):
            if not steps.position(game, setup, luck, line.moves).outcome:
                return setup, list(line.moves), luck
    raise ArenaError(f"the book's line {' '.join(line.moves)} fits too few deals; remove it")


def plan_games(
    game: Game, table: Table, numbers: Iterable[int], lines: Mapping[int, Opening] | None = None
) -> Iterator[GamePlan]:
    """Yield the plan of each of a table's games in `numbers`.

    `lines` has the book's line for each round, if there is a book. The rounds go through every
    order in which the bots can sit around the table, and a round's games rotate that order.
    Without repeats, a round has one game, and successive rounds rotate the order.
    """
    terms = table.terms
    secret = table.secret
    sides = terms.game.sides
    places = len(table.bots)
    seats = game.players
    orders = factorial(places - 1)
    seed_layout = Struct(f"<{places * seats}I")
    # Each rotation takes the next seeds of its round, unless all must have the same ones.
    seed_stride = 0 if terms.seeds_by_seat or terms.common_deals else seats
    dealt_round = -1
    for number in numbers:
        round_number, rotation = divmod(number, places)
        if round_number != dealt_round:
            dealt_round = round_number
            line = lines[round_number] if lines else None
            deal = draw_deal(game, terms.openings, secret, round_number, line)
            noise = shake_128(b"%bseeds %d" % (secret, round_number)).digest(seed_layout.size)
            seeds = [seed >> 1 for seed in seed_layout.unpack(noise)]
            lap, turn = (round_number, 0) if terms.repeat else divmod(round_number, places)
            seatings = _seatings(sides, (lap + secret[0]) % orders)[turn:]
        first = rotation * seed_stride
        yield _plan_from_tuple((number, seatings[rotation], seeds[first : first + seats], *deal))


@lru_cache(maxsize=1024)
def _seatings(sides: Sides, order: int) -> list[tuple[int, ...]]:
    """Return the seating of each rotation of a round, as the place of the bot in each seat.

    `order` numbers the ways in which the other places can sit in a circle after place 0.
    """
    circle = [0]
    waiting = list(range(1, len(sides)))
    while waiting:
        order, choice = divmod(order, len(waiting))
        circle.append(waiting.pop(choice))
    side_of_seat = sorted((seat, number) for number, side in enumerate(sides) for seat in side)
    return [
        tuple(circle[(side + rotation) % len(sides)] for _, side in side_of_seat)
        for rotation in range(len(sides))
    ]
