"""The interface that every game implements. The referee and search bots both use it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Self, TypeVar

from arena.common.text import listed, unknown
from arena.games.chance import choose
from arena.games.drawing import Drawing
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.protocol import encode_pairs
from arena.records.terms import Sides, as_teams, sides_of

T = TypeVar("T")
MAX_PLIES = 100_000
OPENSPIEL = "openspiel:"  # Starts the name of each of OpenSpiel's games.


class IllegalMove(ValueError):
    """The message says why the move cannot be played."""


def spelling(move: str, legal: Sequence[str]) -> str:
    """`move` as `legal` has it. An exact match wins over one in another letter case."""
    if move in legal:
        return move
    for one in legal:
        if one.lower() == move.lower():
            return one
    raise IllegalMove("it is not one of the legal moves")


class State(ABC):
    """A game in progress. Moves change it in place."""

    seat: int = 0  # Whose move it is.
    outcome: Outcome | None = None

    def legal_moves(self) -> list[str]:
        """The moves of the seat to move, each one token, in an order fixed by the position."""
        raise NotImplementedError(
            f"{type(self).__name__} needs legal_moves(), or its game `lists_moves = False`"
        )

    @abstractmethod
    def view(self, seat: int) -> dict[str, str]:
        """All that `seat` may know."""

    def apply(self, move: str) -> None:
        """Make one of `legal_moves()`, and update `seat` and `outcome`."""
        raise NotImplementedError("a State needs either apply() or play()")

    def play(self, move: str) -> str:
        """Make a move, in any letter case, and return its canonical spelling if that differs.

        An illegal move raises IllegalMove and changes nothing. Override this in place of
        `apply` to give better reasons, or to avoid listing the legal moves.
        """
        if self.outcome:
            raise IllegalMove("the game is over")
        move = spelling(move, list(self.legal_moves()))
        self.apply(move)
        return move

    def random_move(self, seat: int, rng: Random) -> str:
        """For a game that lists no moves: a legal one, made from what `seat` may know."""
        raise NotImplementedError(
            f"{type(self).__name__} needs random_move(seat, rng), since its game lists no moves"
        )

    def chance(self, options: Iterable[T]) -> T:
        """One of `options` at random, for all to see. The game must set `has_chance`."""
        return choose(self, options)

    def copy(self) -> Self:
        from copy import deepcopy

        return deepcopy(self)

    def draw(self, seat: int | None) -> Drawing | None:
        """A picture as `seat` sees it, or with nothing hidden. None gives a text replay."""
        return None

    def describe(self, seat: int | None) -> str:
        """The position for a person at a terminal, as `seat` sees it."""
        view = self.view(self.seat if seat is None else seat)
        return "\n".join(f"{key}: {value}" for key, value in view.items())

    def view_text(self, seat: int) -> str:
        """The view as the protocol spells it. Override only for speed."""
        return encode_pairs(self.view(seat))

    def legal_text(self) -> str:
        """The legal moves, each after a blank. Override only for speed."""
        return " " + " ".join(self.legal_moves())


class SimultaneousState(State):
    """A game in progress in which several seats may choose at once, unseen by each other."""

    @abstractmethod
    def movers(self) -> Sequence[int]:
        """The seats that choose now."""

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return super().legal_moves()

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        """Make a legal move for each mover, and update `outcome`."""
        super().apply("")

    def play(self, moves: dict[int, str]) -> dict[int, str]:  # type: ignore[override]
        """As for a `State`, with a move for each mover."""
        if self.outcome:
            raise IllegalMove("the game is over")
        seats = sorted(self.movers())
        if sorted(moves) != seats:
            raise IllegalMove(f"the seats that choose now are {seats}")
        moves = {seat: spelling(moves[seat], list(self.legal_moves(seat))) for seat in seats}
        self.apply(dict(moves))
        return moves


class Game(ABC):
    """A game with its options chosen: `players` seats, playing by `rules`."""

    name: ClassVar[str]
    revision: ClassVar[int] = 1  # Raised when the rules change, so that old games stop counting.
    seats: ClassVar[Sequence[int]] = (2,)
    options: ClassVar[Mapping[str, Option]] = {}
    move_help: ClassVar[str] = ""  # How to type a move, for a person.
    view_help: ClassVar[str] = ""  # What the view holds, for a starter bot.
    seat_names: ClassVar[Sequence[str]] = ()
    hidden: bool = False  # Whether knowing the `setup` would help a bot.
    secret_moves: bool = False  # Whether a seat's moves are kept from the others.
    teams: Sequence[Sequence[int]] = ()  # Each one's seats. It counts only if the class sets it.
    lists_moves = True
    has_chance = False  # Whether its states call `chance`.
    lowest_points: float | None = None  # For a fault; by default the least of 0 and all points.

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        self.players = min(self.seats) if players is None else players
        if self.players not in self.seats:
            raise ValueError(f"{self.name} is for {listed(self.seats, 'or')} players")
        self.rules: dict[str, Any] = {key: item.default for key, item in self.options.items()}
        for key, value in (rules or {}).items():
            self.rules[key] = self.parse_option(key, value)

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        if key not in cls.options:
            raise ValueError(unknown(f"{cls.name} option", key, cls.options))
        try:
            return cls.options[key].parse(value)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None

    @cached_property
    def rank_by(self) -> str:
        """`elo` or `points`."""
        return "points" if self._has_one_side() else "elo"

    @cached_property
    def plays_on(self) -> bool:
        """Whether a stand-in finishes the game of a seat that has made a fault."""
        return self.rank_by == "points" or self._has_one_side()

    def _teams(self) -> Sides:
        return () if "teams" in vars(self) else as_teams(self.teams, self.players)

    def _has_one_side(self) -> bool:
        return len(sides_of(self._teams(), self.players)) == 1

    @property
    def openings(self) -> int:
        """How many random plies start a game when the league does not say."""
        return 0 if self.hidden or self._has_one_side() else 2

    def deal(self, rng: Random) -> str:
        """The `setup`: text that settles all the luck of one game."""
        return ""

    @abstractmethod
    def start(self, setup: str) -> State:
        """The position before the first move."""

    def setup_to_store(self, setup: str, state: State) -> str:
        """The `setup` to record once a game has ended in `state`. `start` must accept it."""
        return setup

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """A state that `seat`, about to move, cannot tell from the real one.

        A game with a `setup` must override this for search bots to play it.
        """
        if self.hidden or self.deal(rng):
            raise NotImplementedError(f"{self.name} cannot make a state from a view")
        state, waiting = self.start(""), iter(moves)
        for move in waiting:
            if isinstance(state, SimultaneousState):
                first, *others = sorted(state.movers())
                state.play({first: move} | {seat: next(waiting) for seat in others})
            else:
                state.play(move)
        return state

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().partition("\n")[0]

    def seat_name(self, seat: int) -> str:
        return self.seat_names[seat] if self.seat_names else f"Seat {seat}"
