"""All that a bot knows when it has to move."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from time import monotonic
from typing import Any

from arena.common.errors import ArenaError
from arena.games import Game, Outcome, State
from arena.games.chance import dealing, guesses
from arena.games.outcome import points_of
from arena.games.settling import settle, side_points
from arena.games.traits import traits_of

_CLOCK_SHARE = 20  # Under a game clock, plan for this many more moves.
_SAFETY = 0.75


def sample_state(
    game: Game,
    seat: int,
    view: Mapping[str, str],
    moves: Sequence[str],
    rolled: Sequence[str],
    rng: Random,
) -> State:
    """It has been through the chance so far, and draws a future of its own."""
    if not traits_of(game).has_chance:
        return game.sample(seat, view, moves, rng)
    with dealing(rolled):
        state = game.sample(seat, view, moves, rng)
    vars(state)["_dice"] = None
    return state


class Seating:
    """What stays the same through one game."""

    def __init__(self, load_game: Callable[[], Game], seat: int, players: int, seed: int) -> None:
        self.load_game = load_game
        self.seat = seat
        self.players = players
        self.rng = Random(seed)
        self.history: list[tuple[int, str]] = []
        self.chances: list[str] = []
        self.memory: dict[Any, Any] = {}
        self.example = ""
        self.unused_seed: int | None = seed  # For guesses at chance.


class Turn:
    """One request for a move. Times are in seconds."""

    def __init__(
        self,
        seating: Seating,
        view: dict[str, str],
        legal: list[str],
        time: float,
        increment: float | None,
        moves_to_go: int = 0,
    ) -> None:
        self._started = monotonic()
        self._seating = seating
        self.chances = seating.chances
        self.seat = seating.seat
        self.players = seating.players
        self.rng = seating.rng
        self.history = seating.history
        self.memory = seating.memory
        self.view = view
        self.legal = legal
        self.time = time
        self.increment = increment
        fair_share = (
            time
            if increment is None
            else min(time, time / (moves_to_go or _CLOCK_SHARE) + increment)
        )
        self._budget = fair_share * _SAFETY

    @property
    def game(self) -> Game:
        """The rules, with this league's options in `game.rules`."""
        return self._seating.load_game()

    @property
    def can_search(self) -> bool:
        """Whether the game can make a `state` from what this seat knows."""
        try:
            return self.state is not None
        except (NotImplementedError, ArenaError, OSError):  # It may lack a file or a library.
            return False

    @cached_property
    def state(self) -> State:
        """The position. Whatever this seat cannot see is one random guess."""
        return self.sample()

    def sample(self) -> State:
        """A new copy of the position, with a new guess at whatever is hidden."""
        if self._seating.unused_seed is not None:
            guesses.seed(f"guesses {self._seating.unused_seed}")
            self._seating.unused_seed = None
        moves = [move for _, move in self.history]
        return sample_state(self.game, self.seat, self.view, moves, self.chances, self.rng)

    def random_move(self) -> str:
        """A legal move, whether or not the game lists them."""
        return self.rng.choice(self.legal) if self.legal else self._seating.example

    def worth(self, outcome: Outcome) -> list[float]:
        """By seat, what an outcome is worth to its side: its points where the game ranks by them,
        and otherwise its share."""
        traits, points = traits_of(self.game), points_of(outcome)
        if points and traits.rank_by == "points":
            by_side = side_points(points, traits.sides)
        elif traits.teams:
            scores = settle(self.game, outcome).scores
            by_side = [sum(scores[seat] for seat in side) for side in traits.sides]
        else:
            return list(outcome.scores)
        found = {
            seat: value for side, value in zip(traits.sides, by_side, strict=True) for seat in side
        }
        return [found[seat] for seat in range(self.players)]

    def time_left(self) -> float:
        """How much longer it is wise to think. It reaches 0 with time in hand to answer."""
        return self._budget - (monotonic() - self._started)

    def info(self, text: object) -> None:
        """Show `text` beside this move in the replay."""
        print("info", *str(text).split(), flush=True)
