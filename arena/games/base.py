"""This is the interface that every game implements. The referee and search bots both use it."""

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
from arena.records.sides import Sides, as_teams, sides_of

T = TypeVar("T")
MAX_PLIES = 100_000  # A game must end within this many moves.
# The name of each game from one of these libraries starts so.
OPENSPIEL = "openspiel:"
KAGGLE = "kaggle:"
PETTINGZOO = "pettingzoo:"


class IllegalMove(ValueError):
    """A move cannot be played. The message says why, and is shown to the bot's author."""


def spelling(move: str, legal: Sequence[str]) -> str:
    """Return `move` as `legal` spells it, or raise IllegalMove if it is not there.

    Letter case is ignored, but an exact match wins over one in another case.
    """
    if move in legal:
        return move
    for candidate in legal:
        if candidate.lower() == move.lower():
            return candidate
    raise IllegalMove("it is not one of the legal moves")


class State(ABC):
    """A state is one game in progress, in which seats move in turn. Moves change it in place.

    A subclass writes `legal_moves`, `view`, and either `apply` or `play`. Each move must leave
    `seat` at the seat that moves next, and the last move must set `outcome`. Seats count from 0.
    """

    seat: int = 0  # The seat whose move it is.
    outcome: Outcome | None = None  # How the game ended, or None while it goes on.

    def legal_moves(self) -> list[str]:
        """Return the moves that the seat to move may make.

        Each move is one word, and the same position must always list them in the same order.
        """
        raise NotImplementedError(
            f"{type(self).__name__} needs legal_moves(), or its game `lists_moves = False`"
        )

    @abstractmethod
    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know of the position, as text under keys of one word.

        The view is sent to that seat's bot before each of its moves.
        """

    def apply(self, move: str) -> None:
        """Make one of `legal_moves()`, and update `seat` and `outcome`."""
        raise NotImplementedError("a State needs either apply() or play()")

    def play(self, move: str) -> str:
        """Make a move that is given in any letter case, and return it as the game spells it.

        An illegal move raises IllegalMove and changes nothing. Override this in place of
        `apply` to give better reasons, or to avoid listing the legal moves.
        """
        if self.outcome:
            raise IllegalMove("the game is over")
        move = spelling(move, list(self.legal_moves()))
        self.apply(move)
        return move

    def random_move(self, seat: int, rng: Random) -> str:
        """Return a legal move for `seat`, drawn with `rng`.

        Only a game with `lists_moves = False` needs this. Bots are sent such a move as an
        example, so it must be made from what `seat` may know.
        """
        raise NotImplementedError(
            f"{type(self).__name__} needs random_move(seat, rng), since its game lists no moves"
        )

    def chance(self, options: Iterable[T]) -> T:
        """Return one of `options` at random, as a die would, for all seats to see.

        The game must set `has_chance`. The choice is sent to bots and stored as text, so each
        option needs a `str` of its own. A copy of the state draws a future of its own.
        """
        return choose(self, options)

    def copy(self) -> Self:
        """Return a state that can be played on without changing this one.

        The default is a deep copy. Override it to make search bots faster.
        """
        from copy import deepcopy

        return deepcopy(self)

    def draw(self, seat: int | None) -> Drawing | None:
        """Return a picture of the position as `seat` sees it, or with nothing hidden for None.

        The default returns no picture, and replays then show the text of `describe`.
        """
        return None

    def describe(self, seat: int | None) -> str:
        """Return the position as text for a person, as `seat` sees it.

        A `seat` of None may be shown everything. The default lists the view.
        """
        view = self.view(self.seat if seat is None else seat)
        return "\n".join(f"{key}: {value}" for key, value in view.items())

    def view_text(self, seat: int) -> str:
        """Return the view as the protocol spells it. Override this only for speed."""
        return encode_pairs(self.view(seat))

    def legal_text(self) -> str:
        """Return the legal moves, with a blank before each. Override this only for speed."""
        return " " + " ".join(self.legal_moves())


class SimultaneousState(State):
    """In this kind of state several seats may choose at once, unseen by each other.

    A subclass writes `movers`, `legal_moves`, `view`, and either `apply` or `play`.
    """

    @abstractmethod
    def movers(self) -> Sequence[int]:
        """Return the seats that choose now. Until the game ends, there must be at least one."""

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        """Return the moves that `seat`, which is one of the movers, may make."""
        return super().legal_moves()

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        """Make a legal move for each mover, given as `{seat: move}`, and update `outcome`."""
        super().apply("")

    def play(self, moves: dict[int, str]) -> dict[int, str]:  # type: ignore[override]
        """Make a move for each mover, and return the moves as the game spells them.

        If a move is illegal or missing, this raises IllegalMove and changes nothing.
        """
        if self.outcome:
            raise IllegalMove("the game is over")
        seats = sorted(self.movers())
        if sorted(moves) != seats:
            raise IllegalMove(f"the seats that choose now are {seats}")
        moves = {seat: spelling(moves[seat], list(self.legal_moves(seat))) for seat in seats}
        self.apply(dict(moves))
        return moves


class Game(ABC):
    """A game is a set of rules with its options chosen. It makes a `State` for each game played.

    A subclass sets `name` and writes `start`; all else has a default. The first line of its
    docstring is shown by `arena games`. An instance has `players`, the number of seats in use,
    and `rules`, the value of each option.
    """

    name: ClassVar[str]  # One word, which is sent to bots.
    revision: ClassVar[int] = 1  # Raise this when the rules change, so old games stop counting.
    seats: ClassVar[Sequence[int]] = (2,)  # The numbers of players that the game allows.
    options: ClassVar[Mapping[str, Option]] = {}  # The house rules that a league may choose.
    move_help: ClassVar[str] = ""  # How to type a move, for a person.
    view_help: ClassVar[str] = ""  # What the view holds, for the author of a bot.
    seat_names: ClassVar[Sequence[str]] = ()  # A name for each seat, such as Black and White.
    hidden: bool = False  # Whether knowing the `setup` would help a bot.
    secret_moves: bool = False  # Whether a seat's moves are kept from the others.
    teams: Sequence[Sequence[int]] = ()  # The seats of each team. The class itself must set it.
    lists_moves = True  # Whether states have `legal_moves`. If not, moves are free-form.
    has_chance = False  # Whether states call `chance`.
    # The points of a seat that has made a fault. None gives it the least of 0 and all points.
    lowest_points: float | None = None

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        """Choose the number of seats, by default the fewest, and any options, as values or text.

        This raises ValueError if the game cannot be played so.
        """
        self.players = min(self.seats) if players is None else players
        if self.players not in self.seats:
            raise ValueError(f"{self.name} is for {listed(self.seats, 'or')} players")
        self.rules: dict[str, Any] = {key: option.default for key, option in self.options.items()}
        for key, value in (rules or {}).items():
            self.rules[key] = self.parse_option(key, value)

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        """Return `value` as the type of the option `key`, or raise ValueError with the cause."""
        if key not in cls.options:
            raise ValueError(unknown(f"{cls.name} option", key, cls.options))
        try:
            return cls.options[key].parse(value)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None

    @cached_property
    def rank_by(self) -> str:
        """Say how bots are ranked: by `elo`, or by mean `points`. A subclass may set it.

        The default is `points` for a solo or cooperative game, and `elo` for any other.
        """
        return "points" if _has_one_side(self) else "elo"

    @cached_property
    def plays_on(self) -> bool:
        """Say whether a stand-in finishes the game of a seat that has made a fault.

        A subclass may set it. By default, only a game that ranks by points plays on.
        """
        return self.rank_by == "points" or _has_one_side(self)

    @property
    def openings(self) -> int:
        """Say how many random plies start a game, where the league does not say.

        A subclass may set it. The default is 2, or 0 for a hidden, solo or cooperative game.
        """
        return 0 if self.hidden or _has_one_side(self) else 2

    def deal(self, rng: Random) -> str:
        """Return a `setup`: text that settles all the luck of one game, such as a shuffled deck.

        The luck must come from `rng` alone, so that a game can be repeated.
        """
        return ""

    @abstractmethod
    def start(self, setup: str) -> State:
        """Return the position before the first move, given a `setup` that `deal` has made."""

    def setup_to_store(self, setup: str, state: State) -> str:
        """Return the `setup` to record once a game has ended in `state`. `start` must accept it."""
        return setup

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """Return a state that `seat`, which is about to move, cannot tell from the real one.

        Search bots play on this state. It is made from the seat's `view` and the `moves` so far,
        and whatever those do not show is guessed with `rng`. The default plays the moves again,
        so a game with a `setup` or `secret_moves` must override it, or else it raises
        NotImplementedError.
        """
        if self.hidden or self.deal(rng) or (self.secret_moves and "?" in moves):
            raise NotImplementedError(f"{self.name} cannot make a state from a view")
        state = self.start("")
        unplayed = iter(moves)
        for move in unplayed:
            if isinstance(state, SimultaneousState):
                first, *later = sorted(state.movers())
                state.play({first: move} | {mover: next(unplayed) for mover in later})
            else:
                state.play(move)
        return state

    @classmethod
    def summary(cls) -> str:
        """Return the first line of the class's docstring, which says what the game is about."""
        return (cls.__doc__ or "").strip().partition("\n")[0]

    def seat_name(self, seat: int) -> str:
        """Return what people call a seat: its entry in `seat_names`, or else its number."""
        return self.seat_names[seat] if self.seat_names else f"Seat {seat}"


def declared_teams(game: Game) -> Sides:
    """Return the teams that a game's class sets, or nothing if it sets none that are valid."""
    # An instance's own `teams` is an older game's attribute, and means something else.
    return () if "teams" in vars(game) else as_teams(game.teams, game.players)


def _has_one_side(game: Game) -> bool:
    """Say whether a game is declared to be solo or cooperative. Its defaults depend on that."""
    return len(sides_of(declared_teams(game), game.players)) == 1
