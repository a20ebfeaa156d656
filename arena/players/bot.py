"""A bot is a player that is a process. Its start, log and end are alike in every protocol."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from time import perf_counter, sleep
from typing import NamedTuple

from arena.common.text import shorten
from arena.games import Game
from arena.players import diagnosis
from arena.players.connection import Connection, Silence
from arena.players.failure_output import add_output
from arena.players.listener import Reader
from arena.players.player import Driver, Player, TimedAnswer
from arena.players.remarks import Remarks
from arena.process.log import Log
from arena.process.monitor import LOOK_EVERY
from arena.records.bots import Bot
from arena.records.games import BotError, Problem
from arena.records.terms import Limits

_MAX_LAST_INPUT = 4000  # Characters of input that a problem keeps.
_MAX_INPUT_LINE = 1500  # Characters that it keeps of any one line.
_QUIT_SECONDS = 0.3
_QUIT_SECONDS_EACH = 0.02  # More time for each bot that quits at once, as they share a core.
_WHERE_SECONDS = 0.2  # The longest wait for a late harness to say where it is.


class Overseer(NamedTuple):
    """An overseer is whoever runs the bots, as their players see it."""

    while_waiting: Callable[[], None]  # This is called now and then, to do the overseer's chores.
    warn: Callable[[str], None]  # This is told what makes a bot's games suspect, perhaps often.
    announce_wait: Callable[[str], None]  # This is given a warning whenever a bot is unavailable.
    spend: Callable[[str, str, float], None]  # This is told each count's bot, counter and amount.


class ReadyBot(Player):
    """A ready bot can take a seat. The defaults suit one that has no process between its games."""

    bot: Bot
    log: Log  # What the bot has written besides its answers. Whoever stores it takes it.
    startup_seconds = 0.0  # The time that the greeting took.
    stored_dialect: Sequence[str] = ()  # The dialect in the form that a game's record keeps.
    remarks: Remarks | None = None  # Any notes, counts and waits of its latest game.

    @property
    def has_ended(self) -> bool:
        """Tell whether the bot can play no more games."""
        return False

    @property
    @abstractmethod
    def peak_memory(self) -> int:
        """Return the most memory, in bytes, that the bot has been seen to hold."""


class BotPlayer(Driver, ReadyBot):
    """A bot player is a driver that runs a bot's process, and is its own channel to that.

    A subclass speaks one protocol. The player can take a seat once `launch` has returned.
    """

    _connection: Connection  # `launch` sets this for each process.
    has_worked = False  # True if this process or an earlier one of the bot has got ready.

    def __init__(
        self,
        bot: Bot,
        game: Game,
        limits: Limits,
        connect: Callable[[], Connection],
        overseer: Overseer,
    ) -> None:
        """Make a player for `bot`. Each call of `connect` must start a new process of it."""
        super().__init__(limits.time, channel=self)
        self.bot = bot
        self.game = game
        self.warn = overseer.warn
        self._overseer = overseer
        self._limits = limits
        self._connect = connect

    def launch(self) -> None:
        """Start a new process and greet it, or raise BotError if it does not get ready."""
        self._connection = self._connect()
        self.log = self._connection.log
        try:
            self.startup_seconds = self._greet()
            # Without this, what the bot computed before the greeting would seem out of turn.
            self._connection.monitor.measure()
        except BaseException:
            self._connection.child.end()
            raise
        self.stored_dialect = self.dialect.to_stored()
        self.has_worked = True

    @abstractmethod
    def _greet(self) -> float:
        """Get a new process ready to play, set `dialect`, and return the seconds that it took."""

    @abstractmethod
    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Ask the process for a move, as `Channel.ask` describes."""

    @abstractmethod
    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send the process other lines, as `Channel.tell` describes."""

    @property
    def has_ended(self) -> bool:
        """Tell whether arena has ended the process, after a fault or by retiring it."""
        return self._connection.child.ended

    @property
    def learns(self) -> bool:
        """Tell whether the bot gets its start-up time to work on each result, the last one too."""
        return False

    @property
    def ponders(self) -> bool:
        """Tell whether the bot is stopped between its turns, for computing out of turn."""
        return self._connection.monitor.ponders

    @property
    def peak_memory(self) -> int:
        """Return the most memory, in bytes, that the process has been seen to hold."""
        return self._connection.monitor.peak_memory

    def measure(self) -> None:
        """Measure the process now, which brings `peak_memory` up to date."""
        self._connection.monitor.measure()

    def restrain(self) -> None:
        """Stop the process now, and after each of its turns from here on."""
        self._connection.monitor.restrain()

    def inspect_if_due(self, now: float) -> None:
        """Check an idle process's memory and computing, unless that was done lately.

        `now` is a reading of `perf_counter`.
        """
        monitor = self._connection.monitor
        if not (self.has_ended or monitor.on_move) and now > monitor.looked + LOOK_EVERY:
            monitor.inspect()

    def ask_to_quit(self) -> None:
        """Send the process its farewell, without waiting for it to exit."""
        self._connection.say_goodbye(self.farewell().encode())

    def end_after_grace(self, since: float) -> None:
        """Wait for the process to exit, and end whatever is left of it.

        Its time to quit counts from `since`, a reading of `perf_counter`.
        """
        grace = self._limits.startup_ms / 1000 if self.learns else _QUIT_SECONDS
        self._connection.child.wait(since + grace - perf_counter())
        self._connection.child.end()

    def _masked_refusal(self, move: str, reason: str) -> tuple[str, str]:
        """Return an illegal move, and the game's reason for refusing it, as they may be shown."""
        masked = self.log.clean(move)
        if masked != move:  # The reason may quote a piece of the move, which no mask would match.
            return masked, "the game refused it"
        return move, self.log.clean(reason)

    def _ask_where(self) -> None:
        """Have a late Python harness or Kaggle agent log the lines that it is running, and exit."""
        child, listener = self._connection.child, self._connection.listener
        child.ask_where()
        deadline = perf_counter() + _WHERE_SECONDS
        while perf_counter() < deadline and not listener.closed:
            sleep(0.002)
            listener.drain()

    def _dismiss(self, problem: Problem, last_input: str) -> Problem:
        """End the process after a fault, and return the problem with its input and output added."""
        harness_files = self.bot.fitting.harness_files if self.bot.fitting else ()
        can_tell = self.bot.engine.protocol == "kaggle" or any(
            name.endswith(".py") for name in harness_files
        )
        if problem.kind == "timeout" and can_tell:
            self._ask_where()
        self._connection.listener.log_remainder()
        self._connection.child.end()
        last_input = self.log.clean(last_input)
        lines = "".join(f"{shorten(line, _MAX_INPUT_LINE)}\n" for line in last_input.splitlines())
        problem = problem._replace(last_input=lines[-_MAX_LAST_INPUT:])
        return add_output(problem, self.log.take(), self.bot, self._limits)


class EnginePlayer(BotPlayer):
    """An engine is a bot that speaks UCI or GTP, whose replies may run to many lines."""

    def _await_reply(
        self, prompt: str, limit: float | None, reader: Reader, is_greeting: bool = False
    ) -> tuple[str, float]:
        """Send `prompt`, and return the reply that `reader` finds and the seconds that it took.

        With no limit, the engine gets its start-up time. If no reply comes, the engine is ended
        and BotError is raised.
        """
        try:
            return self._connection.exchange(
                prompt, limit or self._limits.startup_ms / 1000, reader
            )
        except Silence as silence:
            self.log.add(reader.partial_reply(), "stdout")
            problem = diagnosis.diagnose_engine(
                silence.kind,
                self._connection,
                self._limits,
                prompt,
                is_move=bool(limit),
                is_greeting=is_greeting,
            )
            raise BotError(self._dismiss(problem, prompt)) from None

    def _finish_introduction(self) -> float:
        """Send the part of the introduction after the opener, and return the seconds it took."""
        _, seconds = self.tell(self.introduction(self.game).removeprefix(self.opener), None)
        return seconds


def retire(players: Sequence[ReadyBot]) -> None:
    """Tell bots to quit, give them a moment to do so, and leave nothing of them running."""
    running = [bot for bot in players if isinstance(bot, BotPlayer) and not bot.has_ended]
    grace_starts = perf_counter() + _QUIT_SECONDS_EACH * len(running)
    for player in running:
        player.ask_to_quit()
    for player in running:
        player.end_after_grace(grace_starts)
