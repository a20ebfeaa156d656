"""A starter gets bots ready to play on this machine: built, given their game, and started."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from textwrap import indent

from arena.common.errors import ArenaError, GameError
from arena.common.side_threads import as_chores
from arena.games import folders, lookup
from arena.games.blame import failure_message
from arena.games.referees import files
from arena.games.spec import load_game, package_path
from arena.games.traits import traits_of
from arena.players.bot import Overseer, ReadyBot
from arena.players.connection import Connection
from arena.players.failure_output import add_output
from arena.players.logged_connection import EngineLines, LoggedConnection
from arena.players.protocols import PROTOCOLS, command_of, misfit
from arena.players.refereed import RefereedBot, Venue
from arena.players.setup_warnings import (
    Surroundings,
    endless_search,
    is_house_searcher,
    path_warnings,
    time_warnings,
)
from arena.process import sdk_copy
from arena.process.build import BuildGone, built_folder
from arena.process.child import Child, Streams
from arena.process.files import hash_of
from arena.process.handover import Stubs
from arena.process.harness_startup import NAME_VARIABLE
from arena.process.launcher import Launcher
from arena.process.log_file import LogFile
from arena.process.mounts import hash_mounts
from arena.process.outside import ProgramFailed, built_referee, copy_folder
from arena.process.variables import thread_variables
from arena.protocol import NETWORK_VARIABLE
from arena.records.bots import Bot, Fitting
from arena.records.games import BotError, Problem
from arena.records.terms import GameSpec, Terms

_MOST_PATHS_NAMED = 8  # For one bot, whose command may be a stranger's.


def _key(bot: Bot) -> tuple[str, str]:
    """Return what the bots that run in one folder have in common."""
    return bot.files, bot.origin or bot.version


class BotStarter:
    """A starter makes processes of bots, and builds each bot only once."""

    def __init__(
        self,
        launcher: Launcher,
        copies: Path,
        while_waiting: Callable[[], None] = lambda: None,
        warn: Callable[[str], None] = lambda _: None,
        *,
        retries_builds: bool = False,
        engine_log: str | None = None,
        announce_wait: Callable[[str], None] | None = None,
        spend: Callable[[str, str, float], None] = lambda *_: None,
    ) -> None:
        """Make a starter for the bots whose copies are in the folder `copies`.

        `while_waiting` is called now and then during a wait for a build or for a bot. `warn` is
        given each warning about a bot's settings once. With `retries_builds`, a build that has
        failed before is run again. The file `engine_log` gets every line to and from an engine.
        A warning that a bot is unavailable goes to `announce_wait`, or else to `warn`. `spend` is
        told the bot's name, the counter and the amount of each count.
        """
        self._launcher = launcher
        self.copies = copies
        self._while_waiting = partial(as_chores, while_waiting)  # A side thread may be waiting.
        self._folders: dict[tuple[str, str], Path] = {}
        self._venues: dict[bytes, Venue] = {}  # By the index of the referee's folder.
        self._retries_builds = retries_builds
        self._warn = warn
        self._engine_log = LogFile(engine_log, warn) if engine_log else None
        self._warnings_given: set[str] = set()
        self._examined: set[tuple[str, str]] = set()  # The bots whose paths have been looked at.
        self._overseer = Overseer(
            while_waiting=self._while_waiting,
            warn=self._warn_once,
            announce_wait=lambda warning: self._warn_once(warning, announce_wait),
            spend=spend,
        )

    def start(
        self, bot: Bot, terms: Terms, *, rebuild: bool = False, has_worked: bool = False
    ) -> ReadyBot:
        """Return a new process of `bot` that is ready to play, or raise BotError.

        A bot whose game has a referee of its own is only built, since that referee starts it.
        With `has_worked`, the bot has passed a trial, so a model that it cannot use is waited for.
        """
        if cause := misfit(bot.engine.protocol, terms.game.reference):
            raise BotError(Problem(kind="start", cause=f"its protocol {cause}"))
        if cause := endless_search(bot, terms.limits.time):
            raise BotError(Problem(kind="start", cause=f"it {cause}"))
        game = load_game(terms.game)
        if traits_of(game).is_hosted and is_house_searcher(bot, self.copies / bot.files):
            cause = f"it searches positions, and the hosted game {game.name} gives out none"
            raise BotError(Problem(kind="start", cause=cause))
        bot = self._without_lost_guesses(bot)
        command = command_of(bot)
        try:
            folder = self._folder(bot, rebuild)
        except BotError as error:
            problem = error.problem
            raise BotError(add_output(problem, problem.output, bot, terms.limits)) from None
        index = terms.game.source if folders.is_index(terms.game.source) else None
        env = {} if index else {lookup.GAME_VARIABLE: self._share_rules(terms.game)}
        env |= thread_variables(terms.limits.cores) | dict(bot.env)
        for name, value in bot.secrets:
            if not value.strip():  # The faults that would follow are not the bot's doing.
                raise ArenaError(f"{bot.name} needs the secret {name}, which is not set")
            env[name] = value
        if bot.network:
            env[NETWORK_VARIABLE] = "1"
        if bot.neighbours is not None:
            env["PYTHONSAFEPATH"] = "1"  # A lone random.py must not hide Python's own.
        if bot.fitting:
            env |= self._harness_variables(bot.fitting, env)

        limits = terms.limits._replace(time=bot.time or terms.limits.time)
        log = self._launcher.log_for(bot)
        program = Path(bot.installed[0]) if bot.installed else None
        mounts = [Path(path) for path, _ in bot.mounts]

        for warning in time_warnings(bot, limits.time):
            self._warn_once(warning)
        if (key := (bot.plain_name, bot.origin or bot.version)) not in self._examined:
            self._examined.add(key)
            surroundings = Surroundings(
                folder=folder,
                user_folders=self._launcher.private,
                is_sandboxed=self._launcher.sandboxed,
                can_see=lambda path: self._launcher.shows(path, bot.command, program, mounts),
            )
            for warning in islice(path_warnings(bot, surroundings), _MOST_PATHS_NAMED):
                self._warn_once(log.clean(warning))

        def spawn(streams: Streams | None = None, more_args: tuple[str, ...] = ()) -> Child:
            """Start a new process of the bot."""
            self.require_builds([bot])
            return self._launcher.spawn(
                command,
                bot.args + more_args,
                folder,
                env,
                limits.memory,
                program=program,
                mounts=mounts,
                network=bot.network,
                entry=bot.fitting.entry if bot.fitting else None,
                streams=streams,
            )

        if index:
            self._launcher.require_runnable(command, folder, env, program)
            return RefereedBot(bot, limits, log, self._venue(index), spawn, self._warn_once)

        def connect() -> Connection:
            """Start a new process of the bot, and return the connection to it."""
            if self._engine_log:
                lines = EngineLines(self._engine_log, bot)
                return LoggedConnection(spawn(), log, limits, self._while_waiting, lines)
            return Connection(spawn(), log, limits, self._while_waiting)

        player = PROTOCOLS[bot.engine.protocol].bot(bot, game, limits, connect, self._overseer)
        player.has_worked = has_worked
        player.launch()
        return player

    def require_builds(self, bots: Iterable[Bot]) -> None:
        """Raise BuildGone if one of these bots' builds has been deleted since it was first used.

        The caller must then end their processes, and disregard what those have just done.
        """
        for bot in bots:
            if bot.build and (folder := self._folders.get(_key(bot))) and not folder.is_dir():
                del self._folders[_key(bot)]
                raise BuildGone(f"the build of {bot.name} was deleted from the cache; try again")

    def _without_lost_guesses(self, bot: Bot) -> Bot:
        """Return the bot without the mounts that were only guesses, and have been deleted since."""
        lost = [str(path) for path in bot.guessed_mounts if not path.exists()]
        if not lost:
            return bot
        for path in lost:
            self._warn_once(f"{path} is gone, so {bot.name} now starts without it")
        return bot._replace(mounts=tuple(mount for mount in bot.mounts if mount[0] not in lost))

    def _venue(self, index: bytes) -> Venue:
        """Return the place where a referee runs. The first call builds it, or raises GameError."""
        if index not in self._venues:
            launcher, description = self._launcher, files.description_in(index)
            try:
                built = built_referee(
                    files.kept(index), description.build, launcher, self._while_waiting
                )
            except ProgramFailed as failure:
                cause = f"Its build {failure}.\n{indent(failure.log, '  ')}".rstrip()
                raise GameError(failure_message(description.name, cause)) from None
            stubs = Stubs(launcher)  # Programs may run in its folder, so the referee joins it.
            folder = copy_folder(built, stubs.folder / "referee")
            self._venues[index] = Venue(launcher, folder, stubs, self._while_waiting)
        return self._venues[index]

    def _harness_variables(self, fitting: Fitting, env: dict[str, str]) -> dict[str, str]:
        """Return the variables that make Python run the start-up module before a harness."""
        launcher = self._launcher
        folder = f"{launcher.library_for_bots}/{sdk_copy.add_startup(launcher.library, fitting)}"
        inherited = "" if launcher.sandboxed else os.environ.get("PYTHONPATH", "")
        imports = filter(None, (folder, env.get("PYTHONPATH", inherited)))
        return {
            "PYTHONPATH": os.pathsep.join(imports),
            NAME_VARIABLE: "" if fitting.entry == "." else fitting.entry,
        }

    def _warn_once(self, warning: str, warn: Callable[[str], None] | None = None) -> None:
        """Pass on a warning, unless one with the same first line has been given."""
        if (subject := warning.partition("\n")[0]) not in self._warnings_given:
            self._warnings_given.add(subject)
            (warn or self._warn)(warning)

    def _folder(self, bot: Bot, rebuild: bool) -> Path:
        """Return the folder that a bot runs in, and build it there if this is its first use."""
        key = _key(bot)
        if key not in self._folders:
            self._check_uncopied(bot)
            self._folders[key] = built_folder(
                bot,
                self.copies / bot.files,
                self._launcher,
                self._while_waiting,
                rebuild,
                retry=self._retries_builds,
            )
        return self._folders[key]

    def _check_uncopied(self, bot: Bot) -> None:
        """Raise ArenaError unless a bot's mounts and installed program are as the runner saw."""
        mounts = tuple(Path(path) for path, _ in bot.mounts)
        hashes = dict(hash_mounts(tuple(filter(Path.exists, mounts)), None))
        if bot.installed and os.path.isfile(bot.installed[0]):
            hashes[bot.installed[0]] = hash_of(Path(bot.installed[0]))
        for path, expected_hash in filter(None, (*bot.mounts, bot.installed)):
            if hashes.get(path) != expected_hash:
                raise ArenaError(f"{path} has changed, or is not the same on every worker")
        self._launcher.check_mounts(mounts)

    def _share_rules(self, game: GameSpec) -> str:
        """Put a plugin's code where bots can import it, and return the name to load it by."""
        if game.source is not None and lookup.is_folder(game.reference):
            if not (folder := self._launcher.library / f"game-{game.revision}").exists():
                folders.unpack(game.source, folder, with_private=False)
            return f"{self._launcher.library_for_bots}/{folder.name}/"
        if game.source is not None and lookup.is_file(game.reference):
            name = f"game-{game.revision}.py"
            if not (self._launcher.library / name).exists():
                sdk_copy.add_file(self._launcher.library, name, game.source)
            return f"{self._launcher.library_for_bots}/{name}"
        if package := package_path(game):
            sdk_copy.add_package(self._launcher.library, package)
        if game.reference in lookup.built_in_names() and game.reference not in lookup.FIRST_GAMES:
            self._launcher.compile_for_bots(f"arena/games/{game.reference.replace('-', '_')}")
        return game.reference
