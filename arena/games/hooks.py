"""What arena asks of its built-in games beyond the public `Game` interface.

The hooks are not members of `Game`, since a user's game may have attributes of any name.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from arena.games.base import Game, State
from arena.games.outcome import Outcome

# A reader yields each line of a book: its offset in the file, its setup if any, and its moves.
BookReader = Callable[[BinaryIO], Iterator[tuple[int, str | None, Sequence[str]]]]


class Hooks:
    """A game's hooks. The defaults here suit a game that has none of its own."""

    engine_protocol = ""  # The protocol that engines for this game speak.
    asks_for_opinions = False  # Whether the players' final opinions can change the outcome.
    hides_move_count = False  # Whether a seat's secret moves in a row are announced as one.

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


_DEFAULTS = Hooks()


def hooks_of(game: Game) -> Hooks:
    """Return a game's own hooks, or the defaults if it has none."""
    return game if isinstance(game, Hooks) else _DEFAULTS
