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
from arena.referee.seat import Answer, Player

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
        log: Log,
        chores: Callable[[], None],
    ) -> None:
        self.bot = bot
        self.limits = limits._replace(time=bot.time or limits.time)
        super().__init__(self.limits.time)
        self.log = log
        self.startup = 0.0
        self._launch = launch
        self._chores = chores
        self._backlog = ""  # Lines that wait for the next prompt.
        self._game_line = self._first_prompt = ""
        self._games = 0  # Begun by the present process.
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
            ready, self.startup, _ = self.connection.converse(
                greeting.encode(), limit, READY, monotonic()
            )
        except Silence as silence:
            raise BotError(self.dismiss(silence.problem, greeting)) from None
        except BaseException:
            self.connection.child.end()
            raise
        self.skip = protocol.skipped_lines(ready)

    def begin(self, game_line: str) -> None:
        # A bot that never gets to move must not pile up input without end.
        if len(self._backlog) > _MAX_BACKLOG:
            self._backlog = ""
        self._backlog += game_line
        self._game_line = game_line
        self._games += 1
        self.ask = self._ask_first

    def _ask_first(self, prompt: str, limit: float) -> Answer:
        """A game's first prompt carries the backlog. Later ones go straight to the connection."""
        backlog, self._backlog = self._backlog, ""
        self.ask, self._first_prompt = self.connection.ask, prompt
        try:
            return self.ask(backlog + prompt, limit)
        except Silence as silence:
            may_have_left = self._games > 1 and silence.problem.kind in ("crash", "timeout")
            if not may_have_left or self.connection.child.wait(diagnosis.EXIT_PATIENCE) != 0:
                raise
        self.connection.child.end()
        self._start()
        self._games, self._backlog = 1, self._game_line
        return self._ask_first(prompt, limit)

    def tell(self, lines: str) -> None:
        self._backlog += lines

    @property
    def failed(self) -> bool:
        return self.connection.child.ended

    def quotable(self, text: str) -> str:
        return self.log.clean(text)

    def dismiss(self, problem: Problem, prompt: str) -> Problem:
        if self.failed:
            return problem
        if not problem.cause:
            problem = diagnosis.diagnose(problem.kind, self.connection, self.limits, prompt)
        self.connection.listener.give_up()
        self.connection.child.end()
        sent = self._game_line + prompt if prompt is self._first_prompt else prompt
        problem = problem._replace(last_input=sent[-_MAX_LAST_INPUT:])
        return diagnosis.add_output(problem, self.log.take(), self.bot, self.limits)


def retire(players: list[BotPlayer]) -> None:
    """Tell bots to quit, give them a moment to do so, and leave nothing of them running."""
    running = [player for player in players if not player.failed]
    deadline = monotonic() + _QUIT_PATIENCE
    for player in running:
        player.connection.say_goodbye((player._backlog + protocol.QUIT).encode())
    for player in running:
        player.connection.child.wait(deadline - monotonic())
        player.connection.child.end()
