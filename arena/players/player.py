"""What the referee needs of whoever sits in a seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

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
    # The referee sets these for each game.
    table: Sequence["Player"] = ()  # By seat.
    left_ms = 0.0
    made = 0  # Its own moves so far, counted only under a game clock.
    offered: Sequence[str] = ()  # Moves that the game listed for its last choice, if it kept them.

    @property
    def moves_to_go(self) -> int | None:
        """Until its clock gains time again."""
        return self.time.moves and self.time.moves - self.made % self.time.moves

    def charge(self, seconds: float) -> None:
        if self.time.increment_ms is not None:
            self.made += 1
            self.left_ms = self.time.after(self.left_ms, seconds, self.made)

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

    def final_opinion(self) -> str | None:
        """On what the rules leave open at the end, such as which stones are dead."""
        return None

    def finish(self, outcome: Outcome) -> None:  # noqa: B027
        """The game is over."""


class Absentee(Player):
    """A bot that failed to start. That is its fault when its turn comes."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def choose(self, left_ms: float) -> TimedAnswer:
        raise BotError(self.problem)


class Driver(Player):
    """Puts a game into a protocol's lines. A bot's process answers them, or a stored game does."""

    opener: ClassVar[str]  # The protocol's first line.
    dialect: Sequence[str] = ()  # All that a transcript needs to know of this bot.
    ask: Callable[
        [str, float], TimedAnswer
    ]  # For a move. Takes the prompt, and a limit in seconds.
    tell: Callable[[str, float | None], tuple[str, float]]  # For the rest. None allows `startup`.

    def introduction(self, game: Game) -> str:
        """All that a new process is sent before its first game."""
        return self.opener

    @abstractmethod
    def farewell(self) -> str:
        """What tells the process to quit."""
