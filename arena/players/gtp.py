"""This driver speaks GTP version 2, the protocol of Go engines."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from arena.common.text import shorten
from arena.games import Game, State
from arena.players.bot import EnginePlayer
from arena.players.listener import BYTE_ORDER_MARK, Reader
from arena.players.player import RESIGNATION, Answer, Driver, Player, TimedAnswer
from arena.records.games import BotError, Problem

_COLOURS = ("black", "white")
_NEEDED = ("boardsize", "clear_board", "play", "genmove")
_OPTIONAL = (
    *("komi", "time_settings", "time_left", "final_status_list", "set_random_seed", "quit"),
    "kgs-rules",
)
_ASSUMED = (*_NEEDED, "komi", "quit")  # The commands of an engine that cannot list its own.
_MUST_SUCCEED = (*_NEEDED, "komi")  # The commands that it is a fault to refuse.
_REPLY_START = re.compile(rb"[ \t]*([=?])\d*(?=\s)")
_MAX_REPLY_BYTES = 100_000
_LEAST_LIMIT = 1e-6  # Seconds. A limit of 0 would be taken for none.


class GtpDialect(NamedTuple):
    """A GTP dialect holds what an engine answered to `list_commands`."""

    optional_commands: tuple[str, ...] = ()  # The optional commands that the engine knows.

    @classmethod
    def from_stored(cls, stored: Sequence[str]) -> Self:
        """Return the dialect that a stored game's list of words describes."""
        _protocol, *commands = stored
        return cls(optional_commands=tuple(commands))

    def to_stored(self) -> Sequence[str]:
        """Return the words to store with a game: `gtp`, and the engine's optional commands."""
        return ("gtp", *self.optional_commands)


class GtpDriver(Driver):
    """The driver holds commands back until the engine's turn, and skips those that it lacks."""

    opener = "list_commands\n"
    dialect: GtpDialect

    def introduction(self, game: Game) -> str:
        """Return the commands that a new engine is sent before its first game."""
        return f"{self.opener}boardsize {game.rules['size']}\n"

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        """Take a seat in a new game, and queue the commands that set the engine up for it."""
        super().start(game, state, seat, seed, players)
        seconds = max(1, self.clock.control.base_ms // 1000)
        stones = self.clock.control.moves if self.clock.control.is_game_clock else 1
        time = f"0 {seconds} {stones}" if stones else f"{seconds} 0 0"
        self._unsent_set_up = [
            f"boardsize {game.rules['size']}",
            "clear_board",
            # On KGS, these rules mean what arena's are: no suicide, positional superko and area.
            "kgs-rules chinese",
            f"komi {game.rules['komi']:g}",
            *([] if self.clock.control.is_unlimited else [f"time_settings {time}"]),
            f"set_random_seed {seed}",
        ]
        self._unsent_play: list[str] = []  # The commands that go on the engine's clock.
        self._has_just_moved = False

    def hear(self, seat: int, move: str) -> None:
        """Queue a `play` command that tells the engine of a move, unless it made that itself."""
        # An engine plays the move that it generates, and so must not be told of it.
        if not (self._has_just_moved and seat == self.seat):
            self._unsent_play.append(f"play {_COLOURS[seat]} {move.upper()}")
        self._has_just_moved = False

    def _flush(self, commands: list[str], limit: float | None) -> float:
        """Empty `commands`, sending those that the engine knows, and return the seconds taken.

        `limit` is for all of them together. With none, each gets the start-up time.
        """
        spent = 0.0
        while commands:
            command = commands.pop(0)
            name = command.split()[0]
            if name in _NEEDED or name in self.dialect.optional_commands:
                left = max(_LEAST_LIMIT, limit - spent) if limit else None
                _, seconds = self._tell(f"{command}\n", left)
                spent += seconds
        return spent

    def choose(self) -> TimedAnswer:
        """Send the queued commands and `genmove`, and return the answer and the seconds taken."""
        self._flush(self._unsent_set_up, None)
        clock = self.clock
        colour = _COLOURS[self.seat]
        limit = max(_LEAST_LIMIT, clock.allowed_seconds)
        stones = (clock.moves_to_go or 0) if clock.control.is_game_clock else 1
        seconds_left = max(1, int(clock.announced_ms / 1000))
        if not clock.control.is_unlimited:
            self._unsent_play.append(f"time_left {colour} {seconds_left} {stones}")
        spent = self._flush(self._unsent_play, limit)
        answer, seconds = self._ask(f"genmove {colour}\n", max(_LEAST_LIMIT, limit - spent))
        self._has_just_moved = True
        return answer, spent + seconds

    def final_opinion(self) -> str | None:
        """Ask the engine which stones are dead at the end. Return None if it cannot say."""
        if "final_status_list" not in self.dialect.optional_commands:
            return None
        self._flush(self._unsent_set_up, None)
        self._flush(self._unsent_play, None)
        dead_stones, _ = self._tell("final_status_list dead\n", None)
        return dead_stones

    def farewell(self) -> str:
        """Return the command that tells the engine to quit, if it knows one."""
        return "quit\n" if "quit" in self.dialect.optional_commands else ""


class _ReplyReader(Reader):
    """This reader finds a reply, which starts with `=` or `?` and ends with an empty line."""

    mark = b"\n"

    def __init__(self) -> None:
        self._reply: bytearray | None = None

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        """Take in more lines. Return the reply once an empty line ends it, and any debug output."""
        debug_lines = []
        unread = iter(lines.removeprefix(BYTE_ORDER_MARK).splitlines(True))
        for line in unread:
            if self._reply is None and (start := _REPLY_START.match(line)):
                self._reply = bytearray(start[1] + line[start.end() :])
            elif self._reply is None or len(self._reply) > _MAX_REPLY_BYTES:
                debug_lines.append(line)
            elif line.strip():
                self._reply += line
            else:
                reply = self._reply.decode(errors="replace").strip()
                return reply, b"".join([*debug_lines, *unread])
        return None, b"".join(debug_lines)

    def partial_reply(self) -> bytes:
        """Return what has come of a reply that never ended, with a remark for the log."""
        if not self._reply:
            return b""
        return bytes(self._reply) + b"[the reply lacks its closing empty line]\n"


class GtpEngine(GtpDriver, EnginePlayer):
    """A GTP engine is a process that speaks GTP."""

    def _greet(self) -> float:
        """Learn which commands a new engine knows, set it up, and return the seconds it took."""
        reply, seconds = self._await_reply(self.opener, None, _ReplyReader(), is_greeting=True)
        known = reply[1:].split() if reply[0] == "=" else _ASSUMED
        for command in _NEEDED:
            if command not in known:
                cause = f"it does not list the command {command}"
                raise BotError(Problem(kind="start", cause=cause))
        self.dialect = GtpDialect(tuple(command for command in _OPTIONAL if command in known))
        return seconds + self._finish_introduction()

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send one command. The reply is `?` if the engine refuses one that it may refuse."""
        text, seconds = self._command(prompt, limit)
        return self.log.clean(text), seconds

    def _command(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send one command as `tell` does, but return the reply without masking it."""
        self._last_prompt = prompt
        reply, seconds = self._await_reply(prompt, limit, _ReplyReader())
        text = reply[1:].strip()
        if reply[0] == "=":
            return text, seconds
        command = prompt.split()[0]
        if command not in _MUST_SUCCEED:
            return "?", seconds
        text = self.log.clean(text)
        problem = Problem(
            kind="illegal",
            cause=f"refused `{prompt.strip()}`",
            quote=shorten(text, 300),
            hint="It must play with positional superko." if command == "play" else "",
            answer=shorten(f"? {text}", 200),
        )
        raise BotError(self._dismiss(problem, prompt))

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Send a request for a move, and return the move or resignation and the seconds taken."""
        text, seconds = self._command(prompt, limit)
        move, _, remarks = text.partition("\n")
        if move.strip().lower() == "resign":
            return RESIGNATION, seconds
        return Answer(move.strip(), shorten(self.log.clean(remarks).strip(), 300)), seconds

    def final_opinion(self) -> str | None:
        """Ask the engine which stones are dead at the end. Return None if it fails to say."""
        try:
            return super().final_opinion()
        except BotError:  # The game is over, so a fault costs the engine only its say.
            return None

    def reject(self, move: str, reason: str) -> Problem:
        """End the engine for an illegal move, and return the problem to record."""
        move, reason = self._masked_refusal(move, reason)
        move = shorten(move, 60)
        problem = super().reject(move, shorten(reason, 300))
        return self._dismiss(problem._replace(answer=f"= {move}"), self._last_prompt)
