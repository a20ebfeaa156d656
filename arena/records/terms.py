"""These records say what games are played under."""

from typing import NamedTuple

from arena.records.sides import Sides, sides_of
from arena.records.time_control import TimeControl

Value = bool | int | float | str  # The value of one of a game's options.


class Limits(NamedTuple):
    """Limits say how much time and memory, and how many cores, each bot may use."""

    time: TimeControl = TimeControl(1000)
    startup_ms: int = 10_000  # How long a bot may take to start.
    memory: int = 2**30  # The most memory that a bot may use, in bytes.
    cores: int = 1  # The cores of each game, which the bot on the move may keep busy.


class GameSpec(NamedTuple):
    """A game spec holds enough to load one game, with its options, in any process."""

    name: str  # What the game calls itself.
    reference: str  # What the game is loaded by, such as a built-in name or a file's.
    revision: str  # The version of the game's code. Games of another revision do not count.
    players: int  # The number of seats.
    rules: tuple[tuple[str, Value], ...]  # The value of each of the game's options, by name.
    # A user's whole file or packed folder, so that any worker can load it.
    source: bytes | None = None
    teams: Sides = ()  # The seats of each team. It is empty in a game without teams.
    rank_by: str = "elo"  # How the game is ranked by default: "elo" or "points".
    # After `--keep`, the revision that the stored games know, and the options that it lacked.
    kept_revision: str = ""
    added_rules: tuple[tuple[str, Value], ...] = ()
    ends_as_fastchess: bool = False  # True for chess whose adjudication is `as_fastchess`.

    @property
    def counted_revision(self) -> str:
        """Return the revision that this game's results are stored under."""
        return self.kept_revision or self.revision

    @property
    def counted_rules(self) -> list[tuple[str, Value]]:
        """Return, in order of name, the rules that this game's results are stored under."""
        return sorted(rule for rule in self.rules if rule not in self.added_rules)

    @property
    def sides(self) -> Sides:
        """Return the seats that each bot of a table fills."""
        return sides_of(self.teams, self.players)

    @property
    def places(self) -> int:
        """Return how many bots a table has."""
        return len(self.teams) or self.players

    @property
    def has_one_side(self) -> bool:
        """Tell whether this is a solo or cooperative game, in which bots never meet."""
        return self.places == 1


class Adjudication(NamedTuple):
    """An adjudication says when a game is ended early, by its length or by the bots' evaluations.

    Scores are in centipawns, and moves are counted for each seat.
    """

    # The lead that wins, and for how many moves both bots must see it.
    resign: tuple[int, int] | None = None
    # The largest level score, for how many moves, and from which move on.
    draw: tuple[int, int, int] | None = None
    max_moves: int | None = None  # The number of moves after which the game is a draw.
    as_fastchess: bool = False  # True if the moves and scores are counted as fastchess does.
    is_twosided: bool = False  # True if fastchess's count for `resign` takes both bots' scores.

    @property
    def stored(self) -> tuple[object, ...]:
        """Return what is hashed. Releases hashed only the three rules."""
        return self if self.as_fastchess else (self.resign, self.draw, self.max_moves)


class BookId(NamedTuple):
    """A book id identifies an opening book in a division's terms, without holding its lines."""

    digest: str  # A hash of the book's lines, however they are written.
    lines: int  # How many lines the book has.
    is_sequential: bool = False  # True if the lines are played in the order of the file.
    # The line to start at, from 1, in an order that all tables share. With None, each table has
    # a random order of its own.
    start: int | None = None

    @property
    def stored(self) -> tuple[object, ...]:
        """Return what is hashed. Releases hashed only the digest and the number of lines."""
        return self if self.start else (self.digest, self.lines)


class Opening(NamedTuple):
    """An opening is one line of a book: a position, and moves that are made for the bots."""

    setup: str | None  # The first position. None leaves it to the deal.
    moves: tuple[str, ...]


class Terms(NamedTuple):
    """Terms are everything that can affect a division's games, other than the seed and the bots."""

    division: str  # The division's name.
    game: GameSpec
    openings: int  # How many random moves start each round.
    limits: Limits
    seeds_by_seat: bool = False  # True if a seat's bot seed is the same in each game of a round.
    common_deals: bool = False  # True if the league asks that every table get the same deals.
    book: BookId | None = None
    adjudicate: Adjudication | None = None
    repeat: bool = True  # True if a table plays each deal again with its bots in other seats.

    @property
    def games_in_a_round(self) -> int:
        """Return how many games a table plays on one deal."""
        return self.game.places if self.repeat else 1

    @property
    def shares_luck(self) -> bool:
        """Return whether all tables get the same deals, or at least the same lines of a book."""
        return self.shares_deals or bool(self.book and self.book.start)

    @property
    def shares_deals(self) -> bool:
        """Return whether every table of the division gets the same deals."""
        return self.common_deals or self.game.has_one_side
