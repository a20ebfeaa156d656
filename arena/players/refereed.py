"""A refereed bot speaks its referee's protocol. Arena only starts it, watches it and logs it."""

import re
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from arena.common.errors import MachineError
from arena.players import diagnosis
from arena.players.bot import ReadyBot
from arena.players.failure_output import add_output
from arena.players.player import TimedAnswer
from arena.process.child import Child, Streams
from arena.process.handover import BROKEN_PIPE, Handover, Stubs
from arena.process.launcher import Launcher
from arena.process.log import Log
from arena.process.machine import out_of_memory_kills
from arena.process.outside import EXIT_SECONDS, LAST_READS, Events
from arena.process.system import KILLED, peak_resident, spell_status
from arena.process.usage import Usage
from arena.records.bots import Bot
from arena.records.games import FAULT_KINDS, Problem
from arena.records.terms import Limits

_MEASURE_EVERY = 0.02
_SIGPIPE = 13
# This is how the usual runtimes fail when their referee has hung up on them.
_HUNG_UP_ON = re.compile(f"EOFError|NoSuchElementException|{BROKEN_PIPE}")
_FORFEIT_HINT = (
    "The usual causes are a late answer, an illegal move and stdout that is not flushed."
    " The referee's own replay may say which."
)
# This is a fault only if the referee says so, since it may have told the bot to quit.
ORDERLY_EXIT = Problem(
    "crash", spell_status(0), hint="A bot must go on reading its input until the game is over."
)


class Venue(NamedTuple):
    """A venue is all that one worker needs to run one game's referee."""

    launcher: Launcher
    folder: Path  # The worker's own copy of the referee's built folder.
    stubs: Stubs
    while_waiting: Callable[[], None]


class RefereedBot(ReadyBot):
    """This bot has no process between games. `spawn` starts one, with more arguments if any."""

    def __init__(
        self,
        bot: Bot,
        limits: Limits,
        log: Log,
        venue: Venue,
        spawn: Callable[[Streams, tuple[str, ...]], Child],
        warn: Callable[[str], None],
    ) -> None:
        super().__init__(limits.time)
        self.bot = bot
        self.limits = limits
        self.log = log
        self.venue = venue
        self.spawn = spawn
        self.warn = warn
        self.most_held = 0  # The most bytes that any of its processes has been seen to hold.

    @property
    def peak_memory(self) -> int:
        """Return the most memory, in bytes, that the bot has held in any game."""
        return self.most_held

    def choose(self) -> TimedAnswer:
        """Raise NotImplementedError, since only the bot's referee can ask it for a move."""
        raise NotImplementedError(f"{self.bot.name} speaks only to its referee")

    def explain(self, failure: Problem | None) -> Problem:
        """Return the problem to record for a fault, given the `failure` that arena saw, if any."""
        problem = failure or Problem("forfeit", FAULT_KINDS["forfeit"], hint=_FORFEIT_HINT)
        return add_output(problem, self.log.take(), self.bot, self.limits)


class RefereedProcess:
    """This is one process of a refereed bot, which runs on the streams of its referee's stub.

    The stub holds them open until the bot's exit has been noted. So a bot that failed by itself
    can be told from one that failed because its referee had given up on it.
    """

    def __init__(
        self,
        player: RefereedBot,
        handover: Handover,
        events: Events,
        streams: Streams,
    ) -> None:
        self.seat = handover.seat
        self.failure: Problem | None = None  # A crash or too much memory, if arena saw either.
        self._player = player
        self._handover = handover
        self._events = events
        self._kills_before = out_of_memory_kills()
        try:
            self._child = player.spawn(streams, handover.args)
        except BaseException:
            handover.close(1)
            raise
        self._measure_at = perf_counter() + _MEASURE_EVERY
        events.watch(self._child.stderr, self._read_log)
        events.watch(handover.stub, self.end)

    def _read_log(self) -> None:
        """Log what the bot has written to stderr."""
        child = self._child
        if child.ended:
            return
        if output := child.read(child.stderr):
            self._player.log.add(output, "stderr")
        elif output is not None:
            self._events.forget(child.stderr)
            child.wait(EXIT_SECONDS)

    def look(self) -> None:
        """End the process if it has exited, or holds too much memory."""
        if self._child.ended:
            return
        if perf_counter() > self._measure_at:
            self._measure()
        if self.failure or self._child.status() is not None:
            self.end()

    def _measure(self) -> Usage:
        player, usage = self._player, self._child.usage()
        held = peak_resident(usage, player.limits.memory)
        player.most_held = max(player.most_held, held)
        if held > player.limits.memory:
            self.failure = diagnosis.out_of_memory(player.limits)
        self._measure_at = perf_counter() + _MEASURE_EVERY
        return usage

    def end(self) -> None:
        """End the process and its stub, and note how it has failed. A second call does nothing."""
        child, log = self._child, self._player.log
        if child.ended:
            return
        status = child.status()
        # On Windows, a look at the bot's stdin would wait for any child of its that is reading.
        child.kill(self._measure().pids)
        for _ in range(LAST_READS):
            if not (output := child.read(child.stderr)):
                break
            log.add(output, "stderr")
        log.finish()
        if status is not None and not self.failure and self._has_crashed(status):
            self.failure = Problem("crash", spell_status(status)) if status else ORDERLY_EXIT
        self._events.forget(child.stderr)
        self._events.forget(self._handover.stub)
        child.end()
        self._handover.close(KILLED if status is None else status)
        if status == KILLED and out_of_memory_kills() > self._kills_before:
            raise MachineError(diagnosis.MACHINE_OUT_OF_MEMORY)

    def _has_crashed(self, status: int) -> bool:
        """Tell whether the bot's exit was its own doing, and not due to its input having ended."""
        if self._handover.may_get_input():
            return True
        if self._handover.is_abandoned():
            return False
        last_words = self._player.log.kept[-1000:].decode(errors="replace")
        return status not in (0, -_SIGPIPE) and not _HUNG_UP_ON.search(last_words)
