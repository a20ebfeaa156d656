"""These interfaces say what the referee needs of a player, and what a driver needs to talk."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol, Self

from arena.games import Game, Outcome, State
from arena.players.clock import Clock
from arena.records.games import BotError, Problem
from arena.records.time_control import TimeControl


class Answer(NamedTuple):
    """An answer is what a player gives when it is asked for a move."""

    move: str | None  # The move, or None to resign.
    info: str = ""  # The player's remarks on the move, such as its evaluation.


RESIGNATION = Answer(None)
TimedAnswer = tuple[Answer, float]  # An answer, and the seconds to charge for it.
_ONE_SECOND = TimeControl(1000)


class Player(ABC):
    """A player hears of a game's start, its moves and its end, and chooses one seat's moves."""

    # `start` sets these three for each game.
    game: Game
    state: State
    seat: int
    # The legal moves that the player listed for its latest choice, if it kept them. The referee
    # need not check a move that is among them.
    offered: Sequence[str] = ()
    last_prompt = ""  # The lines of the latest request for a move, in arena's own protocol.

    def __init__(self, time: TimeControl = _ONE_SECOND) -> None:
        self.clock = Clock(time)  # The referee resets and charges it, and the player reads it.

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence["Player"]
    ) -> None:
        """Take a seat in a new game, whose `players` are given by seat.

        `state` is the referee's own. It changes as moves are played, and is only to be read.
        """
        self.game = game
        self.state = state
        self.seat = seat

    def replace_state(self, state: State) -> None:
        """Read `state` from here on. The referee rebuilds its own after a half-made move."""
        self.state = state

    def hear(self, seat: int, move: str) -> None:  # noqa: B027
        """Learn that `seat` has played `move`. A move that is secret from this player is `?`."""

    def hear_chance(self, value: str) -> None:  # noqa: B027
        """Learn the result of a chance event, such as the roll of a die."""

    @abstractmethod
    def choose(self) -> TimedAnswer:
        """Choose a move within the time on the clock, or raise BotError for a fault."""

    def reject(self, move: str, reason: str) -> Problem:
        """Leave the game because `move` was illegal, and return the problem to record."""
        return Problem(
            kind="illegal", cause="sent a move that is not legal", quote=f"{move!r}: {reason}"
        )

    def final_opinion(self) -> str | None:
        """Give an opinion on what the rules leave open at the end, such as Go's dead stones."""
        return None

    def finish(self, outcome: Outcome) -> None:  # noqa: B027
        """Learn how the game has ended."""


class Absentee(Player):
    """An absentee takes the seat of a bot that failed to start, and faults at its first turn."""

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.problem = problem

    def choose(self) -> TimedAnswer:
        """Raise the problem that kept the bot from starting, as its fault in this game."""
        raise BotError(self.problem)


class Channel(Protocol):
    """A channel answers a driver's lines. Behind it is a bot's process, or a stored game."""

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Send a request for a move, and wait up to `limit` seconds for the answer."""

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send lines that are not a request for a move, and return the reply and its seconds.

        With no limit, the bot gets its start-up time.
        """


class Dialect(Protocol):
    """A dialect holds what a protocol's greeting settled with one bot.

    It is stored with each game, since a transcript cannot be made without it.
    """

    def to_stored(self) -> Sequence[str]:
        """Return the strings that `GameRecord.dialects` keeps. They are a stored format."""

    @classmethod
    def from_stored(cls, stored: Sequence[str]) -> Self:
        """Return the dialect for which `to_stored` gave these strings."""


class Driver(Player):
    """A driver is a player that puts a game into one protocol's lines, and sends them off."""

    opener: ClassVar[str]  # The first line of the protocol.
    dialect: Dialect

    def __init__(self, time: TimeControl, channel: Channel, dialect: Dialect | None = None) -> None:
        """Make a driver that talks to `channel`. A live bot's `dialect` comes with its greeting."""
        super().__init__(time)
        self._ask = channel.ask
        self._tell = channel.tell
        if dialect is not None:
            self.dialect = dialect

    def introduction(self, game: Game) -> str:
        """Return all that a new process is sent before its first game."""
        return self.opener

    @abstractmethod
    def farewell(self) -> str:
        """Return the last lines that a process is sent, which tell it to quit."""
