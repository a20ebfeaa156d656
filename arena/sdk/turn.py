"""All that a bot knows when it has to move."""

from collections.abc import Callable
from functools import cached_property
from random import Random
from time import monotonic
from typing import Any

from arena.games import Game, State

_CLOCK_SHARE = 20  # Under a game clock, plan for this many more moves.
_SAFETY = 0.75


class Seating:
    """What stays the same through one game."""

    def __init__(self, load_game: Callable[[], Game], seat: int, players: int, seed: int) -> None:
        self.load_game = load_game
        self.seat = seat
        self.players = players
        self.rng = Random(seed)
        self.history: list[tuple[int, str]] = []
        self.memory: dict[Any, Any] = {}


class Turn:
    """One request for a move. Times are in seconds."""

    def __init__(
        self,
        seating: Seating,
        view: dict[str, str],
        legal: list[str],
        time: float,
        increment: float | None,
    ) -> None:
        self._started = monotonic()
        self._load_game = seating.load_game
        self.seat = seating.seat
        self.players = seating.players
        self.rng = seating.rng
        self.history = seating.history
        self.memory = seating.memory
        self.view = view
        self.legal = legal
        self.time = time
        self.increment = increment
        fair_share = time if increment is None else min(time, time / _CLOCK_SHARE + increment)
        self._budget = fair_share * _SAFETY

    @property
    def game(self) -> Game:
        """The rules, with this league's options in `game.rules`."""
        return self._load_game()

    @property
    def can_search(self) -> bool:
        """Whether the game can make a `state` from what this seat knows."""
        try:
            return self.state is not None
        except NotImplementedError:
            return False

    @cached_property
    def state(self) -> State:
        """The position. Whatever this seat cannot see is one random guess."""
        return self.sample()

    def sample(self) -> State:
        """A new copy of the position, with a new guess at whatever is hidden."""
        moves = [move for _, move in self.history]
        return self.game.sample(self.seat, self.view, moves, self.rng)

    def time_left(self) -> float:
        """How much longer it is wise to think. It reaches 0 with time in hand to answer."""
        return self._budget - (monotonic() - self._started)

    def info(self, text: object) -> None:
        """Show `text` beside this move in the replay."""
        print("info", *str(text).split(), flush=True)
