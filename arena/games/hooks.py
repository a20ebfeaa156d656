"""Hooks are what arena asks of its built-in games beyond the public `Game` interface.

They belong to a companion object and not to the game, since a user's game may have attributes of
any name, even if it is a subclass of a built-in game.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO, ClassVar, NamedTuple, TypeVar

from arena.games.base import Game, State
from arena.games.outcome import Outcome

if TYPE_CHECKING:
    from arena.records.time_control import TimeControl

# A line of an opening book: its offset in the file, its setup if it has one, and its moves.
BookLine = tuple[int, str | None, Sequence[str]]
BookReader = Callable[[BinaryIO], Iterator[BookLine]]
History = Sequence[tuple[int, str]]  # Each move so far, with its seat.

# A game's hooks are cached in its `__dict__`, under a key that no attribute's name can equal.
_CACHE_KEY = "arena hooks"


class ViewerPage(NamedTuple):
    """A viewer page is an engine's own HTML replay, in three pieces that are to be joined.

    Only the middle one differs between games, so a report needs the large viewer only once.
    """

    before: str
    game: str
    after: str


class Wording(NamedTuple):
    """This is what a seat knows at its turn, with each move called by its name."""

    position: str
    names: list[str]  # One for each legal move.
    history: list[tuple[int | None, str]]  # A seat of None stands for chance.


class Hooks:
    """This is the companion of one game. The defaults suit a game with no hooks of its own."""

    engine_protocol = ""  # The protocol that engines for this game speak.
    bot_protocol = "arena"  # The protocol of a bot that is given none.
    keeps_clocks = False  # Whether the game times the bots itself, so that `time` means nothing.
    takes_teams = False  # Whether a league may put the seats into teams, by their names.
    # Whether rules are an engine's keyword arguments. They may be lists or null, and add seats.
    rules_are_keywords = False
    asks_for_opinions = False  # Whether the players' final opinions can change the outcome.
    hides_move_count = False  # Whether a seat's secret moves in a row are announced as one.
    numbers_moves = False  # Whether moves are mere numbers, which `wording` gives names.
    move_noun = "move"  # What the game's players count its length in.
    plies_in_a_move = 1  # How many single moves make one of those.
    evaluation_unit = ""  # What a bot's `score cp 100` is one of.
    endings: ClassVar[Mapping[str, str]] = {}  # What `tell_ending` says, by the outcome's word.

    def __init__(self, game: Game) -> None:
        self.game = game

    def time_control(self) -> "TimeControl":
        """Return the limit for a move and the time bank that apply where a league sets none."""
        from arena.records.terms import Limits  # Bots import this module, and never need these.

        return Limits().time

    def caution(self) -> str:
        """Say why the game, as the league has set it up, may rank bots wrongly, if it may."""
        return ""

    def duel_openings(self) -> int:
        """Return the random plies that `versus` and `tune` give a hosted game that has no luck.

        A league plays such a game as its engine would. But a test of two bots that use no luck
        would see only two different games, and yet be sure of its verdict.
        """
        return 0

    def stock_bots(self) -> Sequence[str]:
        """Return the opponents that come with a hosted game, as a league file names them."""
        return ()

    def viewer_page(self, files: Mapping[str, bytes]) -> ViewerPage | None:
        """Return the page on which an engine shows a hosted game, given the game's `files`."""
        return None

    def balance_caveat(self, openings: int) -> str:
        """Say why games that start with `openings` random plies cannot show fairness, if so."""
        return ""

    def rules_in_words(self) -> list[str]:
        """Return the rules with this game's options, as paragraphs. An empty one is skipped."""
        return []

    def wording(
        self, seat: int, view: Mapping[str, str], legal: Sequence[str], history: History
    ) -> Wording | None:
        """Return a seat's turn in words, if the game's moves mean nothing to a reader."""
        return None

    def move_label(self, state: State, seat: int, move: str) -> str:
        """Return the text that a replay shows for a move that is about to be played."""
        return move

    def move_number(self, state: State) -> str:
        """Return the coming move's number, if the game's players do not simply count the steps."""
        return ""

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        """Say what `seat` does in the stored step that is about to be played, as in "plays e4"."""
        return f"plays {self.move_label(state, seat, moves[seat])}"

    def tell_secret(self, state: State, seat: int, move: str) -> str:
        """Return a fuller account than `tell_move`, if the other seats do not see all of a move."""
        return ""

    def tell_ending(self, state: State, ending: str) -> str:
        """Say how the rules ended a game, in words that can follow "won" or "A draw"."""
        return self.endings.get(ending, f"({ending})")

    def move_from_text(self, state: State, text: str) -> str:
        """Return the move that a person or a book means by `text`, or raise IllegalMove."""
        return text

    def book_reader(self, suffix: str) -> BookReader | None:
        """Return the reader for a kind of opening book that is particular to this game."""
        return None

    def standard_setup(self, setup: str) -> str:
        """Return a book's setup as bots and other programs expect it, or raise ValueError."""
        return setup

    def outcome_from_opinions(self, state: State, opinions: Sequence[str | None]) -> Outcome | None:
        """Return a finished game's outcome, given what each seat thinks of the last position."""
        return state.outcome

    def position_key(self, state: State) -> Hashable | None:
        """Return a key that only positions with the same future share, if the game knows one."""
        return None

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


def hooks_class_of(game_class: type[Game]) -> type[Hooks]:
    """Return the class of a game's hooks, for what is known before its options are chosen."""
    return next((_registered[base] for base in game_class.__mro__ if base in _registered), Hooks)


def hooks_of(game: Game) -> Hooks:
    """Return a game's own hooks, or the defaults if it has none."""
    hooks: Hooks | None = game.__dict__.get(_CACHE_KEY)
    if hooks is None:
        hooks = game.__dict__[_CACHE_KEY] = hooks_class_of(type(game))(game)
    return hooks
