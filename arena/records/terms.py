"""These records say what games are played under, and by which bots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.records.sides import Sides, sides_of

Value = bool | int | float | str  # The value of one of a game's options.
# Text is a shell command line; a tuple is a program and its arguments.
Command = str | tuple[str, ...]


def spell_milliseconds(milliseconds: int) -> str:
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


class TimeControl(NamedTuple):
    """A time control is a limit for each move or, with an increment, a clock for the whole game."""

    base_ms: int  # The limit for a move, or what a game clock starts with.
    increment_ms: int | None = None  # What a game clock gains after each move.
    moves: int | None = None  # The number of moves after which the clock gains `base_ms` again.
    bank_ms: int = 0  # A reserve for the whole game, by which moves may run over their limit.
    # How late any move may be without a fault. With a margin, even of 0, a UCI engine is told its
    # whole limit for a move.
    margin_ms: int | None = None
    is_unlimited: bool = False  # True for `time: none`, whose `base_ms` only guards against a hang.

    def __str__(self) -> str:
        if self.is_unlimited:
            return "none"
        if self == REFEREES_TIME:
            return "the referee's limits"
        if self.bank_ms:
            return f"{self.without_bank()} with a bank of {spell_milliseconds(self.bank_ms)}"
        if self.moves:
            gain = f"+{spell_milliseconds(self.increment_ms)}" if self.increment_ms else ""
            return f"{self.moves}/{spell_milliseconds(self.base_ms)}{gain}"
        return "+".join(spell_milliseconds(part) for part in self[:2] if part is not None)

    @property
    def stored(self) -> tuple[int | None, ...]:
        """Return the fields that are hashed and stored. The later ones count only when set."""
        if self.margin_ms is not None or self.is_unlimited:
            return self
        return self[: 4 if self.bank_ms else 3 if self.moves else 2]

    @property
    def is_game_clock(self) -> bool:
        """Tell whether the time is for a whole game, and not for each move."""
        return self.increment_ms is not None

    def without_bank(self) -> "TimeControl":
        """Return this control without its bank, so that it is spelt as the key `time` is."""
        return self._replace(bank_ms=0)

    def with_allowances_of(self, other: "TimeControl") -> "TimeControl":
        """Return this control with the bank of `other`, and its margin unless this has one.

        Only a limit for each move takes a bank.
        """
        return self._replace(
            bank_ms=0 if self.is_game_clock or self.is_unlimited else other.bank_ms,
            margin_ms=other.margin_ms if self.margin_ms is None else self.margin_ms,
        )

    def in_words(self) -> str:
        """Return a phrase such as "1s a move, and a bank of 60s"."""
        if self == REFEREES_TIME:
            return "the time that the referee allows"
        if self.is_unlimited:
            return "no time limit"
        phrase = f"{self.without_bank()} {'a game' if self.is_game_clock else 'a move'}"
        bank = f", and a bank of {spell_milliseconds(self.bank_ms)}" if self.bank_ms else ""
        margin = f" with a margin of {spell_milliseconds(self.margin_ms)}" if self.margin_ms else ""
        return phrase + margin + bank

    def typical_move(self) -> float:
        """Return the seconds that a move may take. A game clock is spread over `moves`, or 20."""
        if self.increment_ms is None:
            return self.base_ms / 1000
        return (self.base_ms / (self.moves or 20) + self.increment_ms) / 1000


REFEREES_TIME = TimeControl(0)  # This stands for the limits of a referee that keeps its own clocks.
NO_CLOCK = TimeControl(3_600_000, is_unlimited=True)  # This is `time: none`.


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


class Engine(NamedTuple):
    """This says which protocol a bot speaks, and which options and search limits it is given."""

    protocol: str = "arena"
    options: tuple[tuple[str, str], ...] = ()
    nodes: int | None = None
    depth: int | None = None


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


class HiddenText(str):
    """This is a variable's value. No `repr` shows it, such as that of a bot in a traceback."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "'***'"


class Harness(NamedTuple):
    """A harness is a bot with a gap in it, which an entry's files fill. The user names it so."""

    name: str  # What a message calls it.
    path: Path
    hand_in: str = ""  # The file that an entry must hold, by its path within the harness.
    whole_programs: bool = False  # True if an entry that is a whole bot runs without the harness.
    revision: str = ""  # The git revision from which `path` is taken, if any.
    private: tuple[Path, ...] = ()  # The league's files and folders in it, which are not copied.
    place: str = ""  # What an error in it starts with, such as "league.yaml:3: harness".

    def exists(self) -> bool:
        return self.path.exists()


class HarnessCopy(NamedTuple):
    """This is a harness whose files have been copied, so that entries can be fitted to it."""

    named: Harness
    folder: Path
    hashes: Mapping[str, str]  # The hash of each file, the template too, by its name in `folder`.
    command: Command
    build: Command | None
    protocol: str  # The protocol that its bot.yaml names, if any.
    neighbours: tuple[str, ...] = ()  # The names that lay beside a harness of one file.

    @property
    def hand_in(self) -> str:
        return self.named.hand_in

    @property
    def template(self) -> Path | None:
        """Return the harness's own copy of the hand-in, if it has one."""
        return self.folder / self.hand_in if self.hand_in in self.hashes else None


class Fitting(NamedTuple):
    """A fitting says how a bot's copy is made up of an entry and a harness."""

    harness: str  # The harness's name.
    harness_version: str  # A hash of the harness's files, without the template, and its commands.
    harness_files: tuple[str, ...]  # The files in the copy that are the harness's.
    entry: str  # The path in the copy of the hand-in or of the entry's one file, or else ".".
    is_template: bool  # True if the hand-in is the template, untouched.
    has_own_command: bool = False  # True if the bot's `command` takes the place of the harness's.
    template: Path | None = None  # The template, in a copy of the harness on the runner's machine.
    has_hand_in: bool = True  # False if the entrant chooses the name, and so the kind, of the file.
    harness_neighbours: tuple[str, ...] = ()  # The names that lay beside a harness of one file.


class BotSource(NamedTuple):
    """A bot source is a bot as the user names it: where its files are, and how to run it."""

    name: str
    path: Path
    command: Command | None = None  # What starts the bot. With None, that follows from its files.
    build: Command | None = None
    args: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    time: TimeControl | None = None  # The bot's own time control, in place of its division's.
    submitted: bool = False  # True if it comes from the league's submissions.
    withheld: Path | None = None  # A file with the league's secrets. No copy may hold it.
    not_in_git: tuple[str, ...] = ()  # The files that the working tree has and `revision` lacks.
    in_working_tree: Path | None = None  # Where the user has it, if `path` is a revision's copy.
    # True if named on its own, so it may be a zip, a notebook or a plain folder.
    is_exact: bool = False
    label: str = ""  # The name to show in public, if it is not `name`.
    engine: Engine = Engine()
    has_own_protocol: bool = False  # True if the user chose the protocol. If not, its bot.yaml may.
    is_installed: bool = False  # True if `path` is a program that runs where it lies.
    revision: str = ""  # The git revision from which `path` is taken, if any.
    mounts: tuple[Path, ...] = ()  # Files and folders outside the bot that it may read.
    network: bool = False  # True if the bot may use the network.
    secrets: tuple[str, ...] = ()  # The variables that it gets from arena's own environment.
    harness: Harness | None = None  # The harness that runs it, if `path` is only an entry.
    make: tuple[tuple[str, str], ...] = ()  # The variables for its makefile, in order of name.


class BotId(NamedTuple):
    """A bot id is what a stored game knows a bot by. A change in any part makes another bot."""

    name: str
    version: str  # A hash of the bot's files and of how it is run.
    time: TimeControl | None  # The bot's own time control, if it has one.


class Bot(NamedTuple):
    """A bot is ready to be built and run: its files have been copied, and its version is known."""

    name: str
    version: str  # A hash of the bot's files and of how it is run.
    files: str  # The name of the folder that holds its copy, which is a hash of the contents.
    command: Command
    build: Command | None
    args: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    time: TimeControl | None  # The bot's own time control, if it has one.
    # The names that lay beside a one-file bot, or None for any other.
    neighbours: tuple[str, ...] | None
    not_in_git: tuple[str, ...] = ()  # The files that the working tree has and its revision lacks.
    skipped: tuple[str, ...] = ()  # The virtual environments that its copy does without.
    engine: Engine = Engine()
    installed: tuple[str, str] | None = None  # An installed program's path and hash.
    # The path and hash of each outside thing that it may read.
    mounts: tuple[tuple[str, str], ...] = ()
    network: bool = False
    origin: str = ""  # The version of the bot whose options were changed to make this one.
    # The name of each secret, and its value on the runner's machine, which is empty if unset.
    secrets: tuple[tuple[str, HiddenText], ...] = ()
    fitting: Fitting | None = None  # Only a bot that runs in a harness has one.
    make: tuple[tuple[str, str], ...] = ()  # The variables for its makefile, in order of name.

    @property
    def id(self) -> BotId:
        return BotId(self.name, self.version, self.time)

    @property
    def plain_name(self) -> str:
        """Return the bot's name, without the label in brackets that a tuning gives each try."""
        return self.name.rpartition(" (")[0] if self.origin else self.name


class Hosting(NamedTuple):
    """Hosting says how a machine runs bots. It is no part of any game's identity."""

    sandbox: bool | None = None  # Whether to use the sandbox. None uses it wherever it works.
    python: str | None = None  # The interpreter for Python bots, if it is not arena's own.
    pin: bool = True  # True if each game is kept to cores of its own.
    private: tuple[str, ...] = ()  # Folders to hide even if they lie inside a system folder.
    workers: int = 1  # How many workers share the machine.
    most_kept: int = 500  # The most bot processes that each worker keeps alive.
    # The names of all bots' secrets, which no bot or build inherits even without a sandbox.
    secrets: tuple[str, ...] = ()
    cores: int = 1  # The cores that each worker needs, which is the most that any game gets.


class Table(NamedTuple):
    """A table is a group of bots that play rounds together, under one division's terms."""

    key: str  # The table's identity, which may be published.
    secret: bytes  # What the deals are drawn from, which may not be published.
    context: str  # The key that all tables of its division share.
    terms: Terms
    bots: tuple[Bot, ...]  # The bot in each place. One bot may fill several.
    book_secret: bytes = b""  # What the order of a book's lines is drawn from.

    def game_numbers(self, rounds: range) -> range:
        """Return the numbers of these rounds' games. Without repeats, each has only its first."""
        places = len(self.bots)
        return range(
            rounds.start * places, rounds.stop * places, 1 if self.terms.repeat else places
        )


class GameRange(NamedTuple):
    """A game range names some games of one table, by their numbers there."""

    table: Table
    numbers: Sequence[int]


Lines = Mapping[int, Opening]  # The book's opening for each round, by the round's number.
