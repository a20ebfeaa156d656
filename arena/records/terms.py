"""What games are played under, and by whom."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from struct import Struct
from typing import Any, NamedTuple

Value = bool | int | float | str
# Text is a shell command line; a tuple is a program and its arguments.
Command = str | tuple[str, ...]
Sides = tuple[tuple[int, ...], ...]  # The seats that each bot of a table fills.
_to_single, _from_single = Struct("f").pack, Struct("f").unpack


def as_teams(value: Any, players: int) -> Sides:
    """Empty unless `value` puts each seat in one team, and some together."""
    lists = (tuple, list, range)
    if not (
        isinstance(value, tuple | list) and all(isinstance(one, lists) and one for one in value)
    ):
        return ()
    seats = [seat for team in value for seat in team]
    is_whole = all(type(seat) is int for seat in seats) and sorted(seats) == list(range(players))
    return tuple(map(tuple, value)) if is_whole and len(value) < players else ()


def sides_of(teams: Sides, players: int) -> Sides:
    return teams or tuple((seat,) for seat in range(players))


def spell_milliseconds(milliseconds: int) -> str:
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


class TimeControl(NamedTuple):
    """A limit per move or, with an increment, a clock for the whole game."""

    base_ms: int
    increment_ms: int | None = None
    moves: int | None = None  # After so many, the clock gains `base_ms` again.

    def __str__(self) -> str:
        if self.moves:
            gain = f"+{spell_milliseconds(self.increment_ms)}" if self.increment_ms else ""
            return f"{self.moves}/{spell_milliseconds(self.base_ms)}{gain}"
        return "+".join(spell_milliseconds(part) for part in self if part is not None)

    @property
    def stored(self) -> tuple[int | None, ...]:
        """As it is hashed and stored."""
        return self if self.moves else self[:2]

    def after(self, left_ms: float, seconds: float, made: int) -> float:
        """What is left on a game clock after a bot's move number `made`, from 1."""
        # Rounded as a record keeps it, so that a transcript shows the same clocks.
        left_ms -= 1000 * _from_single(_to_single(seconds))[0]
        left_ms = (left_ms if left_ms > 0 else 0) + (self.increment_ms or 0)
        return left_ms + self.base_ms if self.moves and not made % self.moves else left_ms

    def typical_move(self) -> float:
        """In seconds. Under a game clock, it allows for 20 more moves."""
        if self.increment_ms is None:
            return self.base_ms / 1000
        return (self.base_ms / (self.moves or 20) + self.increment_ms) / 1000


class Limits(NamedTuple):
    time: TimeControl = TimeControl(1000)
    startup_ms: int = 10_000
    memory: int = 2**30


class GameSpec(NamedTuple):
    """Enough to load one game, with its options, in any process."""

    name: str
    reference: str
    revision: str
    players: int
    rules: tuple[tuple[str, Value], ...]
    source: bytes | None = None  # A user's file or folder travels whole.
    teams: Sides = ()
    rank_by: str = "elo"

    @property
    def sides(self) -> Sides:
        return sides_of(self.teams, self.players)

    @property
    def places(self) -> int:
        """How many bots a table has."""
        return len(self.teams) or self.players

    @property
    def has_one_side(self) -> bool:
        """Tell whether this is a solo or cooperative game, in which bots never meet."""
        return self.places == 1


class Adjudication(NamedTuple):
    """When a game is decided early. Scores are in centipawns, and moves are for each seat."""

    resign: tuple[int, int] | None = None  # The score, and for how many moves.
    draw: tuple[int, int, int] | None = None  # The same, and from which move.
    max_moves: int | None = None


class BookId(NamedTuple):
    digest: str  # Of its lines, however they are written.
    lines: int


class Opening(NamedTuple):
    setup: str | None  # None leaves it to the deal.
    moves: tuple[str, ...]


class Engine(NamedTuple):
    """How a bot is spoken to."""

    protocol: str = "arena"
    options: tuple[tuple[str, str], ...] = ()
    nodes: int | None = None
    depth: int | None = None


class Terms(NamedTuple):
    """Everything but the seed and the bots that can affect a division's games."""

    division: str
    game: GameSpec
    openings: int
    limits: Limits
    seeds_by_seat: bool = False  # Every game of a round gives a seat the same bot seed.
    common_deals: bool = False
    book: BookId | None = None
    adjudicate: Adjudication | None = None

    @property
    def shares_deals(self) -> bool:
        """Whether every table gets the same deals."""
        return self.common_deals or self.game.has_one_side


class BotSource(NamedTuple):
    """A bot as the user names it."""

    name: str
    path: Path
    command: Command | None = None
    build: Command | None = None
    args: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    time: TimeControl | None = None
    submitted: bool = False
    withheld: Path | None = None  # A file with the league's secrets. No copy may hold it.
    not_in_git: tuple[str, ...] = ()  # What the working tree has, and this revision lacks.
    is_exact: bool = False  # Named on its own, and so perhaps a zip, a notebook or a plain folder.
    label: str = ""
    engine: Engine = Engine()
    has_own_protocol: bool = False  # If not, its bot.yaml may name one.
    is_installed: bool = False  # `path` is a program that runs where it lies.
    revision: str = ""  # The bot is what git holds at `path` then.
    mounts: tuple[Path, ...] = ()
    network: bool = False


class BotId(NamedTuple):
    """What a stored game knows a bot by."""

    name: str
    version: str
    time: TimeControl | None


class Bot(NamedTuple):
    """A bot whose files have been copied, and are known by their hash."""

    name: str
    version: str
    files: str
    command: Command
    build: Command | None
    args: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    time: TimeControl | None
    neighbours: tuple[str, ...] | None  # What lay beside a one-file bot; None for a folder.
    not_in_git: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()  # Virtual environments that its copy does without.
    engine: Engine = Engine()
    installed: tuple[str, str] | None = None  # An installed program's path and hash.
    mounts: tuple[tuple[str, str], ...] = ()  # The same for each thing that it may read.
    network: bool = False
    origin: str = ""  # The version of the bot whose options were changed to make this one.

    @property
    def id(self) -> BotId:
        return BotId(self.name, self.version, self.time)


class Hosting(NamedTuple):
    """How a machine runs bots."""

    sandbox: bool | None = None  # None: wherever it works.
    python: str | None = None
    pin: bool = True
    private: tuple[str, ...] = ()  # Folders to hide even if they lie inside a system folder.
    workers: int = 1  # That share the machine.
    most_kept: int = 500  # Bot processes, by each worker.


class Table(NamedTuple):
    """Bots that meet. `key` may be published; `secret` fixes the deals and may not."""

    key: str
    secret: bytes
    context: str  # The key that all tables of its division share.
    terms: Terms
    bots: tuple[Bot, ...]


class GameRange(NamedTuple):
    """Games of one table, by their numbers there."""

    table: Table
    numbers: Sequence[int]


Lines = Mapping[int, Opening]  # From a book, by round.
