"""These records describe a bot, from how the user names it to how a machine runs it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from arena.records.time_control import TimeControl

# Text is a shell command line; a tuple is a program and its arguments.
Command = str | tuple[str, ...]


class Engine(NamedTuple):
    """This says which protocol a bot speaks, and which options and search limits it is given."""

    protocol: str = "arena"
    options: tuple[tuple[str, str], ...] = ()
    nodes: int | None = None
    depth: int | None = None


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


class Allowance(NamedTuple):
    """An allowance limits how much a bot plays. It is no part of the bot's version."""

    at_once: int | None = None  # The most games that the bot plays at a time.
    budget: tuple[tuple[str, float], ...] = ()  # The total of each counter at which it stops.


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
    restarts: bool = False  # True if it gets a new process for each game.
    guessed_mounts: tuple[Path, ...] = ()  # The mounts that it starts without, once they are gone.
    qualifies: bool = True  # False if a later division's `from` passes over it.
    is_shared: bool = False  # True if a ladder's kit gives it to the entrants.
    allowance: Allowance = Allowance()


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
    restarts: bool = False  # True if it gets a new process for each game.
    guessed_mounts: tuple[Path, ...] = ()  # The mounts that it starts without, once they are gone.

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
    engine_log: str | None = None  # A file that gets every line to and from an engine.
