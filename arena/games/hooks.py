"""Hooks are what arena asks of its built-in games beyond the public `Game` interface.

They belong to a companion object and not to the game, since a user's game may have attributes of
any name, even if it is a subclass of a built-in game.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, TypeVar

from arena.games.base import Game, State
from arena.games.outcome import Outcome

# A line of an opening book: its offset in the file, its setup if it has one, and its moves.
BookLine = tuple[int, str | None, Sequence[str]]
BookReader = Callable[[BinaryIO], Iterator[BookLine]]

# A game's hooks are cached in its `__dict__`, under a key that no attribute's name can equal.
_CACHE_KEY = "arena hooks"


class Hooks:
    """This is the companion of one game. The defaults suit a game with no hooks of its own."""

    engine_protocol = ""  # The protocol that engines for this game speak.
    asks_for_opinions = False  # Whether the players' final opinions can change the outcome.
    hides_move_count = False  # Whether a seat's secret moves in a row are announced as one.

    def __init__(self, game: Game) -> None:
        self.game = game

    def balance_caveat(self, openings: int) -> str:
        """Say why games that start with `openings` random plies cannot show fairness, if so."""
        return ""

    def move_label(self, state: State, seat: int, move: str) -> str:
        """Return the text that a replay shows for a move that is about to be played."""
        return move

    def move_from_text(self, state: State, text: str) -> str:
        """Return the move that a person or a book means by `text`, or raise IllegalMove."""
        return text

    def book_reader(self, suffix: str) -> BookReader | None:
        """Return the reader for a kind of opening book that is particular to this game."""
        return None

    def outcome_from_opinions(self, state: State, opinions: Sequence[str | None]) -> Outcome | None:
        """Return a finished game's outcome, given what each seat thinks of the last position."""
        return state.outcome

    def legend(self) -> list[str]:
        """Return how each seat's side is marked in a position, where its name does not say."""
        return []


HooksClass = TypeVar("HooksClass", bound=type[Hooks])
_registered: dict[type, type[Hooks]] = {}


def hooks_for(game_class: type[Game]) -> Callable[[HooksClass], HooksClass]:
    """Register the decorated class as the hooks of `game_class` and of its subclasses."""

    def register(hooks_class: HooksClass) -> HooksClass:
        """Record the decorated class as the hooks of `game_class`."""
        _registered[game_class] = hooks_class
        return hooks_class

    return register


def hooks_of(game: Game) -> Hooks:
    """Return a game's own hooks, or the defaults if it has none."""
    hooks: Hooks | None = game.__dict__.get(_CACHE_KEY)
    if hooks is None:
        inherited = (_registered[base] for base in type(game).__mro__ if base in _registered)
        hooks = game.__dict__[_CACHE_KEY] = next(inherited, Hooks)(game)
    return hooks
