"""A bot is given a `Turn` when it has to move, and a `Result` when a game is over."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from time import perf_counter
from typing import Any, NamedTuple, SupportsFloat

from arena.common.errors import ArenaError
from arena.games import Game, Outcome, State
from arena.games.chance import dealing, guesses, remove_dice
from arena.games.outcome import points_of
from arena.games.settling import settle, side_points
from arena.games.traits import traits_of
from arena.protocol import MAX_COUNTERS, SDK_MARK, encodable, flaw_in_count

_MOVES_PLANNED = 20  # Under a game clock, a bot plans for this many more moves.
_SAFETY = 0.75  # A bot is advised to use only this part of the time that a move can have.


def send_line(line: str) -> None:
    """Send the referee a line. A newline goes first, in case the bot left a print unfinished."""
    # The leading line break ends any debug output that was printed without one.
    sys.stdout.write(f"\n{line}\n")
    sys.stdout.flush()


def sample_state(
    game: Game,
    seat: int,
    view: Mapping[str, str],
    moves: Sequence[str],
    rolled: Sequence[str],
    rng: Random,
) -> State:
    """Return a state that fits what `seat` knows, as `Game.sample` does, allowing for chance.

    The state has been through the choices in `rolled`, and draws a future of its own.
    """
    if not traits_of(game).has_chance:
        return game.sample(seat, view, moves, rng)
    with dealing(rolled):
        state = game.sample(seat, view, moves, rng)
    remove_dice(state)
    return state


class GameSoFar:
    """This holds what a bot has learnt since one game began. All that game's turns share it."""

    def __init__(self, load_game: Callable[[], Game], seat: int, players: int, seed: int) -> None:
        self.load_game = load_game  # A bot that never asks for the rules need not load them.
        self.seat = seat
        self.players = players
        self.rng = Random(seed)
        self.history: list[tuple[int, str]] = []
        self.chances: list[str] = []
        self.memory: dict[Any, Any] = {}
        self.counters: tuple[str, ...] = ()  # The names that the bot has counted.
        self.example = ""  # The referee's latest example of a free-form move.
        self.unused_seed: int | None = seed  # The seed for guesses at chance, until it is used.


class Turn:
    """A turn is one request for a move, with all that the bot may know.

    Attributes:
        legal: The legal moves. The list is empty in a game of free-form moves.
        view: What this seat may know of the position, as text by key.
        seat: This bot's seat, counting from 0.
        players: The number of seats.
        history: The `(seat, move)` pairs so far.
        chances: The game's random choices so far, as text.
        rng: A `random.Random` from the game's seed, so that games can be repeated.
        memory: A dict for the bot's own use, which lasts for one game.
        time: The seconds that this move may take or, under a game clock, that are left on it.
        increment: The seconds that the clock gains after each move, or None without a game clock.
        bank: The seconds that are left in the time bank, by which this move may run over `time`.
    """

    def __init__(
        self,
        game_so_far: GameSoFar,
        view: dict[str, str],
        legal: list[str],
        time: float,
        increment: float | None,
        moves_to_go: int = 0,
        bank: float = 0.0,
    ) -> None:
        """Hold what the bot knows at one move, start timing it, and budget its thinking time."""
        self._started = perf_counter()
        self._game_so_far = game_so_far
        self.chances = game_so_far.chances
        self.seat = game_so_far.seat
        self.players = game_so_far.players
        self.rng = game_so_far.rng
        self.history = game_so_far.history
        self.memory = game_so_far.memory
        self.view = view
        self.legal = legal
        self.time = time
        self.increment = increment
        self.bank = bank
        if increment is None:
            fair_share = time
        else:
            fair_share = min(time, time / (moves_to_go or _MOVES_PLANNED) + increment)
        self._budget = fair_share * _SAFETY

    @property
    def game(self) -> Game:
        """Return the rules of the game, with this league's options in `game.rules`."""
        return self._game_so_far.load_game()

    @property
    def can_search(self) -> bool:
        """Say whether `state` and `sample` work, which needs a game that can make a state."""
        try:
            return self.state is not None
        except (NotImplementedError, ArenaError, OSError):  # The game may lack a file or library.
            return False

    @cached_property
    def state(self) -> State:
        """Return the position, to `copy` and `play` on. It is the same object all this turn.

        Whatever this seat cannot see is one random guess. This raises NotImplementedError if the
        game cannot make a state from a view.
        """
        return self.sample()

    def sample(self) -> State:
        """Return a new copy of the position, with a new guess at whatever is hidden."""
        if self._game_so_far.unused_seed is not None:
            guesses.seed(f"guesses {self._game_so_far.unused_seed}")
            self._game_so_far.unused_seed = None
        moves = [move for _, move in self.history]
        return sample_state(self.game, self.seat, self.view, moves, self.chances, self.rng)

    def random_move(self) -> str:
        """Return a legal move: a random one, or the referee's example if the game lists none."""
        return self.rng.choice(self.legal) if self.legal else self._game_so_far.example

    def worth(self, outcome: Outcome) -> list[float]:
        """Return what an outcome is worth to each seat, which is what a search should maximise.

        That is the points of the seat's side if the game ranks by points, and otherwise its share.
        """
        traits = traits_of(self.game)
        points = points_of(outcome)
        if points and traits.ranks_by_points:
            by_side = side_points(points, traits.sides)
        elif traits.teams:
            scores = settle(self.game, outcome).scores
            by_side = [sum(scores[seat] for seat in side) for side in traits.sides]
        else:
            return list(outcome.scores)
        by_seat = {
            seat: value for side, value in zip(traits.sides, by_side, strict=True) for seat in side
        }
        return [by_seat[seat] for seat in range(self.players)]

    def time_left(self) -> float:
        """Return how many more seconds it is wise to think.

        It reaches 0 while there is still time in hand to answer, and then goes negative.
        """
        return self._budget - (perf_counter() - self._started)

    def info(self, text: object) -> None:
        """Show `text` beside this move in the replay. A plain `print` goes to the bot's log."""
        print("info", *str(text).split(), flush=True)

    def note(self, text: object) -> None:
        """Keep long text with this move, such as a model's reasoning. Each call adds lines."""
        lines = encodable(str(text)).split("\n")
        send_line("\n".join(f"{SDK_MARK}note {line}" for line in lines))

    def count(self, name: str, number: SupportsFloat) -> None:
        """Add `number` to this game's counter `name`, such as `tokens`.

        Raise TypeError or ValueError if the referee would refuse the name or the number.
        """
        if not isinstance(number, SupportsFloat):
            raise TypeError(f"turn.count({name!r}, {number!r}): a count must be a number")
        amount = float(number)
        if flaw := flaw_in_count(name, amount):
            raise ValueError(f"turn.count({name!r}, {number!r}): {flaw}")
        if name not in (names := self._game_so_far.counters):
            if len(names) == MAX_COUNTERS:
                raise ValueError(f"turn.count({name!r}): a game may have {MAX_COUNTERS} counters")
            self._game_so_far.counters = (*names, name)
        send_line(f"{SDK_MARK}count {name} {amount!r}")


class Result(NamedTuple):
    """A result is what a bot's `finished` function is told when a game is over.

    Attributes:
        seat: This bot's seat.
        scores: Each seat's share of one point.
        points: Each seat's points, or None if the game gave none.
        history: The `(seat, move)` pairs of the whole game.
        memory: `turn.memory`, as the game's turns left it.
    """

    seat: int
    scores: list[float]
    points: list[float] | None
    history: list[tuple[int, str]]
    memory: dict[Any, Any]
