"""A hosted game runs its own loop, and asks arena, its host, for the bots' moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from arena.games.base import Game, State
from arena.games.drawing import Drawing
from arena.games.outcome import Outcome
from arena.protocol import decode_pairs

View = Mapping[str, object]


class BotFault(Exception):
    """The bot in `seat` has made a fault, and is out of the game.

    `kind` is the kind of fault, such as `timeout` or `crash`.
    """

    def __init__(self, seat: int, kind: str = "illegal") -> None:
        super().__init__(seat, kind)
        self.seat = seat
        self.kind = kind

    def __str__(self) -> str:
        return f"the bot in seat {self.seat} has made a fault ({self.kind})"


class Offer(NamedTuple):
    """An adapter passes an offer in place of `legal`, when its engine must judge moves itself.

    The host then takes any move. It uses the offer only for random moves, and to tell bots what
    they could play. This class is not public.
    """

    listed: Sequence[str] | None = None  # The sensible moves, if there are few.
    example: Callable[[Random], str] | None = None  # This draws a move where none is listed.


Legal = Sequence[str] | Offer | None


class Host(ABC):
    """A host stands between one hosted game and its bots. It keeps the clocks and the record."""

    @property
    @abstractmethod
    def seed(self) -> int:
        """Return the deal, which is below 2^63. It is the same in each game of a round."""

    @abstractmethod
    def ask(self, seat: int, view: View, legal: Legal = None) -> str:
        """Send a seat its `view` and its `legal` moves, and return its move.

        Without `legal`, the move is any one line of text. This raises BotFault if the seat's bot
        makes a fault, or has made one before.
        """

    @abstractmethod
    def ask_all(self, requests: Mapping[int, tuple[View, Legal]]) -> dict[int, str]:
        """Ask several seats, each given with its view and legal moves, and return their moves.

        A seat that has made a fault is left out, and looking up its move raises BotFault.
        """

    @abstractmethod
    def reject(self, seat: int, reason: str) -> None:
        """Record that the seat's last move was illegal, and raise BotFault."""

    @abstractmethod
    def show(self, position: str | Drawing) -> None:
        """Add a position to the replay."""

    @abstractmethod
    def attach(self, name: str, data: str | bytes) -> None:
        """Keep a file with the game, such as the engine's own replay."""


class HostedGame(Game):
    """A hosted game runs its own loop. A subclass sets `name` and writes `run`.

    Arena never copies such a game, and never plays one again: its replay is what it has shown.
    """

    hidden = True  # The seed is secret, and only the game knows what follows from it.

    @abstractmethod
    def run(self, host: Host) -> Outcome:
        """Play one game, with its luck drawn from `host.seed`, and return how it ended."""

    def deal(self, rng: Random) -> str:
        """Return the game's seed as text. Arena calls this, and a subclass leaves it alone."""
        return str(rng.getrandbits(63))

    def start(self, setup: str) -> State:
        """Raise NotImplementedError, since a hosted game has no position to give out."""
        raise NotImplementedError(f"{self.name} is hosted, and cannot make a state from a view")

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """Raise NotImplementedError, since a hosted game has no position to search."""
        return self.start("")


class NoRandomMove(Exception):
    """A random move is wanted, but the game has neither listed its moves nor given an example."""


class Request(State):
    """A request is what a hosted game asks of one seat. A player reads it as it would a state."""

    def __init__(self, view_line: str = "", offer: Offer | None = None) -> None:
        self._view_line = view_line
        self.offer = offer or Offer()

    def view(self, seat: int) -> dict[str, str]:
        """Return the view that the game gave."""
        return decode_pairs(self._view_line.split())

    def view_text(self, seat: int) -> str:
        """Return the view as the protocol spells it."""
        return self._view_line

    def random_move(self, seat: int, rng: Random) -> str:
        """Return a move that the game has offered, or raise NoRandomMove."""
        if self.offer.listed:
            return rng.choice(self.offer.listed)
        if self.offer.example:
            return self.offer.example(rng)
        raise NoRandomMove
