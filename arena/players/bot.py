"""A player that is a process, whatever it speaks: its start, its log and its end."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from time import monotonic

from arena.common.text import shorten
from arena.games import Game
from arena.players import diagnosis
from arena.players.connection import Connection, Silence
from arena.players.listener import Reader
from arena.players.player import Driver
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, Limits

_MAX_LAST_INPUT = 4000
_MAX_LINE = 1500
_QUIT_PATIENCE = 0.3
_QUIT_SECONDS_EACH = 0.02


class BotPlayer(Driver):
    """A subclass speaks one protocol. Creating one starts the bot, or raises BotError."""

    def __init__(
        self, bot: Bot, game: Game, limits: Limits, connect: Callable[[], Connection]
    ) -> None:
        self.bot, self.game = bot, game
        self.limits = limits
        self.time = limits.time
        self._connect = connect
        self.launch()

    def launch(self) -> None:
        self.connection = self._connect()
        self.log, self.monitor = self.connection.log, self.connection.monitor
        try:
            self.startup = self.greet()
            self.monitor.measure()  # Or what it used before the greeting would seem out of turn.
        except BaseException:
            self.connection.child.end()
            raise

    @abstractmethod
    def greet(self) -> float:
        """Get a new process ready to play, and return the seconds that it took."""

    @property
    def failed(self) -> bool:
        return self.connection.child.ended

    @property
    def learns(self) -> bool:
        """Whether it has `startup` for each game's result, and so for the last one's."""
        return False

    def dismiss(self, problem: Problem, last_input: str) -> Problem:
        """End the process after a fault, and return the problem with all that is known."""
        self.connection.listener.give_up()
        self.connection.child.end()
        lines = "".join(f"{shorten(line, _MAX_LINE)}\n" for line in last_input.splitlines())
        problem = problem._replace(last_input=lines[-_MAX_LAST_INPUT:])
        return diagnosis.add_output(problem, self.log.take(), self.bot, self.limits)


class EnginePlayer(BotPlayer):
    """A bot that speaks another protocol than arena's own."""

    def await_reply(self, prompt: str, limit: float | None, reader: Reader) -> tuple[str, float]:
        """Without a `limit`, the time is that of starting, and no move's."""
        try:
            return self.connection.exchange(prompt, limit or self.limits.startup_ms / 1000, reader)
        except Silence as silence:
            self.log.add(reader.unfinished_business())
            problem = diagnosis.diagnose_engine(
                silence.kind, self.connection, self.limits, prompt, is_move=bool(limit)
            )
            raise BotError(self.dismiss(problem, prompt)) from None


def retire(players: Sequence[BotPlayer]) -> None:
    """Tell bots to quit, give them a moment to do so, and leave nothing of them running."""
    running = [player for player in players if not player.failed]
    started = monotonic()
    for player in running:
        player.connection.say_goodbye(player.farewell().encode())
    for player in running:
        patience = player.limits.startup_ms / 1000 if player.learns else _QUIT_PATIENCE
        patience += _QUIT_SECONDS_EACH * len(running)  # They share one core.
        player.connection.child.wait(started + patience - monotonic())
        player.connection.child.end()
