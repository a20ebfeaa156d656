"""A bot at a table: its process, its log, and what happens when it fails."""

from collections.abc import Callable
from time import monotonic

from arena import protocol
from arena.process.child import Child
from arena.process.output import Log
from arena.records.played import BotError, Problem
from arena.records.terms import Bot, Limits
from arena.referee import diagnosis
from arena.referee.connection import Connection, Silence
from arena.referee.listener import READY
from arena.referee.match import Player

_MAX_LAST_INPUT = 4000
_MAX_BACKLOG = 32_768
_QUIT_PATIENCE = 0.3


class BotPlayer(Player):
    """Creating one starts the bot, or raises BotError."""

    def __init__(
        self,
        bot: Bot,
        limits: Limits,
        launch: Callable[[], Child],
        scrub: Callable[[str], str],
        chores: Callable[[], None],
    ) -> None:
        self.bot = bot
        self.limits = limits._replace(time=bot.time or limits.time)
        super().__init__(self.limits.time)
        self.log = Log()
        self.failed = False
        self.startup = 0.0
        self._launch = launch
        self._scrub = scrub
        self._chores = chores
        self._backlog = ""  # The unsent ends of earlier games.
        self._between_games = False
        self._start()

    def _start(self) -> None:
        typical = self.time.base_ms / 1000
        if self.time.increment_ms is not None:
            typical = typical / 20 + self.time.increment_ms / 1000
        self.connection = Connection(
            self._launch(), self.log, self.limits.memory, typical, self._chores
        )
        greeting, limit = protocol.GREETING, self.limits.startup_ms / 1000
        try:
            ready = self.connection.converse(greeting.encode(), limit, READY, monotonic())
        except Silence as silence:
            raise self._failure(silence, greeting) from None
        except BaseException:
            self.connection.child.end()
            raise
        self.startup = self.connection.spent
        self.skip = protocol.skipped_lines(ready)

    def ask(self, prompt: str, limit: float) -> str:
        connection = self.connection
        backlog, self._backlog = self._backlog, ""
        try:
            answer = connection.ask((backlog + prompt).encode(), limit)
        except Silence as silence:
            if not self._left_after_last_game(silence):
                raise self._failure(silence, prompt) from None
            connection.child.end()
            self._between_games = False
            self._start()
            return self.ask(prompt, limit)
        self._between_games = False
        self.spent = connection.spent
        if connection.listener.info:
            self.info, connection.listener.info = self._scrub(connection.listener.info), ""
        return answer

    def _left_after_last_game(self, silence: Silence) -> bool:
        return (
            self._between_games
            and silence.args == ("crash",)
            and self.connection.child.wait(diagnosis.EXIT_PATIENCE) == 0
        )

    def _failure(self, silence: Silence, prompt: str) -> BotError:
        problem = diagnosis.diagnose(silence.args[0], self.connection, self.limits, prompt)
        return BotError(self.dismiss(problem, prompt))

    def dismiss(self, problem: Problem, prompt: str) -> Problem:
        self.failed = True
        self.connection.listener.give_up()
        self.connection.child.end()
        problem = problem._replace(
            quote=self._scrub(problem.quote),
            answer=self._scrub(problem.answer),
            last_input=prompt[-_MAX_LAST_INPUT:],
        )
        return diagnosis.add_output(problem, self.take_log(), self.bot, self.limits)

    def finish(self, unsent: str) -> None:
        self._between_games = True
        # A bot that never gets to move must not pile up input without end.
        self._backlog = self._backlog + unsent if len(self._backlog) < _MAX_BACKLOG else unsent

    def take_log(self) -> str:
        text = self._scrub(self.log.text())
        self.log.clear()
        return text


def retire(players: list[BotPlayer]) -> None:
    """Tell bots to quit, give them a moment to do so, and leave nothing of them running."""
    running = [player for player in players if not player.failed]
    deadline = monotonic() + _QUIT_PATIENCE
    for player in running:
        player.connection.say_goodbye((player._backlog + protocol.QUIT).encode())
    for player in running:
        player.connection.child.wait(deadline - monotonic())
        player.connection.child.end()
