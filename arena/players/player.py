"""What the referee needs of whoever sits in a seat."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from arena.games import Game, Outcome, State
from arena.records.games import BotError, Problem
from arena.records.terms import TimeControl


class Answer(NamedTuple):
    move: str | None  # None resigns.
    info: str = ""


RESIGNATION = Answer(None)
TimedAnswer = tuple[Answer, float]  # With the seconds to charge for it.


class Player(ABC):
    """It hears of a game's start, of every move and of the end, and is asked for its own moves."""

    time = TimeControl(1000)

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        """`state` is the referee's own. It changes as moves are played, and is only to be read."""
        self.game, self.state, self.seat = game, state, seat

    def hear(self, seat: int, move: str) -> None:  # noqa: B027
        """A move was played. One that is kept from this seat is `?`."""

    def hear_chance(self, value: str) -> None:  # noqa: B027
        """A die was rolled, or the like."""

    @abstractmethod
    def choose(self, left_ms: float) -> TimedAnswer:
        """Raises BotError for a fault."""

    def reject(self, move: str, reason: str) -> Problem:
        """Its move was illegal, and it is out of the game."""
        return Problem("illegal", "sent a move that is not legal", f"{move!r}: {reason}")

    def finish(self, outcome: Outcome) -> None:  # noqa: B027
        """The game is over."""


class Absentee(Player):
    """A bot that failed to start. That is its fault when its turn comes."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def choose(self, left_ms: float) -> TimedAnswer:
        raise BotError(self.problem)
