"""The driver for GTP version 2, the protocol of Go engines."""

import re

from arena.common.text import shorten
from arena.games import Game, State
from arena.players.bot import EnginePlayer
from arena.players.listener import Reader
from arena.players.player import RESIGNATION, Answer, Driver, TimedAnswer
from arena.records.games import BotError, Problem

_COLOURS = ("black", "white")
_OPTIONAL = ("komi", "time_settings", "time_left", "final_status_list", "set_random_seed", "quit")
_NEEDED = ("boardsize", "clear_board", "play", "genmove")
_REPLY_START = re.compile(rb"[ \t]*([=?])\d*(?=\s)")
_MAX_REPLY = 100_000


class GtpDriver(Driver):
    """Its dialect is `gtp`, and the optional commands that the engine lists."""

    opener = "list_commands\n"

    def introduction(self, game: Game) -> str:
        return f"{self.opener}boardsize {game.rules['size']}\n"

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        super().start(game, state, seat, seed)
        time, seconds = self.time, max(1, self.time.base_ms // 1000)
        stones = 1 if time.increment_ms is None else time.moves
        self._set_up = [
            f"boardsize {game.rules['size']}",
            "clear_board",
            f"komi {game.rules['komi']:g}",
            f"time_settings 0 {seconds} {stones}" if stones else f"time_settings {seconds} 0 0",
            f"set_random_seed {seed}",
        ]
        self._untold: list[str] = []
        self._knows_move = False  # An engine plays the move that it generates.

    def hear(self, seat: int, move: str) -> None:
        if not (self._knows_move and seat == self.seat):
            self._untold.append(f"play {_COLOURS[seat]} {move.upper()}")
        self._knows_move = False

    def _say(self, commands: list[str], limit: float | None) -> float:
        """Returns the seconds that they took."""
        spent = 0.0
        while commands:
            if (command := commands.pop(0)).split()[0] in (*_NEEDED, *self.dialect):
                spent += self.tell(f"{command}\n", limit and max(1e-6, limit - spent))[1]
        return spent

    def choose(self, left_ms: float) -> TimedAnswer:
        self._say(self._set_up, None)
        colour, limit = _COLOURS[self.seat], max(1e-6, left_ms / 1000)
        stones = 1 if self.time.increment_ms is None else self.moves_to_go or 0
        self._untold.append(f"time_left {colour} {max(1, int(limit))} {stones}")
        spent = self._say(self._untold, limit)
        answer, seconds = self.ask(f"genmove {colour}\n", max(1e-6, limit - spent))
        self._knows_move = True
        return answer, spent + seconds

    def final_opinion(self) -> str | None:
        if "final_status_list" not in self.dialect:
            return None
        self._say(self._set_up, None)
        self._say(self._untold, None)
        return self.tell("final_status_list dead\n", None)[0]

    def farewell(self) -> str:
        return "quit\n" * ("quit" in self.dialect)


class _Reply(Reader):
    """It starts with `=` or `?`, and ends with an empty line."""

    mark = b"\n"

    def __init__(self) -> None:
        self._text: bytearray | None = None

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        other = []
        for line in (rest := iter(lines.removeprefix(b"\xef\xbb\xbf").splitlines(True))):
            if self._text is None and (start := _REPLY_START.match(line)):
                self._text = bytearray(start[1] + line[start.end() :])
            elif self._text is None or len(self._text) > _MAX_REPLY:
                other.append(line)
            elif line.strip():
                self._text += line
            else:
                return self._text.decode(errors="replace").strip(), b"".join([*other, *rest])
        return None, b"".join(other)

    def unfinished_business(self) -> bytes:
        note = b"[the reply lacks its closing empty line]\n"
        return bytes(self._text) + note if self._text else b""


class GtpEngine(GtpDriver, EnginePlayer):
    def greet(self) -> float:
        reply, seconds = self.await_reply(self.opener, None, _Reply())
        listed = reply[1:].split() if reply[0] == "=" else [*_NEEDED, "komi", "quit"]
        if lacking := [command for command in _NEEDED if command not in listed]:
            raise BotError(Problem("start", f"it does not list the command {lacking[0]}"))
        self.dialect = ("gtp", *(command for command in _OPTIONAL if command in listed))
        return seconds + self.tell(self.introduction(self.game).removeprefix(self.opener), None)[1]

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        self._prompt = prompt
        reply, seconds = self.await_reply(prompt, limit, _Reply())
        text = self.log.clean(reply[1:].strip())
        if reply[0] == "?" and prompt.split()[0] in (*_NEEDED, "komi"):
            hint = "It must play with positional superko." * prompt.startswith("play")
            problem = Problem(
                "illegal",
                f"refused `{prompt.strip()}`",
                shorten(text, 300),
                hint,
                answer=shorten(f"? {text}", 200),
            )
            raise BotError(self.dismiss(problem, prompt))
        return (text if reply[0] == "=" else "?"), seconds

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        text, seconds = self.tell(prompt, limit)
        move, _, more = text.partition("\n")
        if move.strip().lower() == "resign":
            return RESIGNATION, seconds
        return Answer(move.strip(), shorten(more.strip(), 300)), seconds

    def final_opinion(self) -> str | None:
        try:
            return super().final_opinion()
        except BotError:  # The game is over, so this costs only its say.
            return None

    def reject(self, move: str, reason: str) -> Problem:
        problem = super().reject(move := shorten(move, 60), shorten(reason, 300))
        return self.dismiss(problem._replace(answer=f"= {move}"), self._prompt)
