"""The driver for UCI, the protocol of chess engines."""

import re

from arena.common.text import shorten
from arena.games import Game, State
from arena.players.bot import EnginePlayer
from arena.players.listener import Reader
from arena.players.player import Answer, Driver, TimedAnswer
from arena.players.uci_options import setting_lines
from arena.records.games import BotError, Problem

_BEST_MOVE = re.compile(rb"(?m)^[ \t]*bestmove\b[ \t]*(\S*).*\n")
_INFO = re.compile(rb"(?m)^[ \t]*(?:info\b.*|\r)?\n")
_DEPTH_AND_SCORE = re.compile(
    rb"\b(?:depth \d{1,4}|score (?:cp|mate) [+-]?\d{1,9}|nodes \d{1,15})\b"
)
_NOT_MAIN = re.compile(rb"\b(?:multipv (?!1\b)|lowerbound|upperbound)")
_MOVES_SHOWN = 4
_MAX_OFFERS = 200_000


def move_time(limit_ms: float) -> int:
    """Engines overshoot `movetime`, so they are given less than the limit."""
    return max(1, int(limit_ms - min(limit_ms / 2, 25 + limit_ms / 20)))


class UciDriver(Driver):
    """Its dialect is `uci`, its limits for `go`, and its `setoption` lines."""

    opener = "uci\n"

    def introduction(self, game: Game) -> str:
        return "".join(f"{line}\n" for line in ("uci", *self.dialect[2:], "isready"))

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        super().start(game, state, seat, seed)
        setup = state.view(seat)["start"]
        self._position = f"position fen {setup}" if setup else "position startpos"
        self._moves, self._is_new = "", True

    def hear(self, seat: int, move: str) -> None:
        self._moves = f"{self._moves or ' moves'} {move}"

    def choose(self, left_ms: float) -> TimedAnswer:
        if self._is_new:
            self._is_new = False
            self.tell("ucinewgame\nisready\n", None)
        limits = self.dialect[1]
        if self.time.increment_ms is not None:
            white, black = self.table
            limits = (
                f" wtime {max(1, int(white.left_ms))} btime {max(1, int(black.left_ms))}"
                f" winc {white.time.increment_ms or 0} binc {black.time.increment_ms or 0}"
                f"{f' movestogo {self.moves_to_go}' if self.time.moves else ''}{limits}"
            )
        limits = limits or f" movetime {move_time(left_ms)}"
        return self.ask(f"{self._position}{self._moves}\ngo{limits}\n", left_ms / 1000)

    def farewell(self) -> str:
        return "quit\n"


class _Word(Reader):
    """Waits for a line of one word, and keeps the `option` lines before it."""

    def __init__(self, word: bytes) -> None:
        self.mark = word
        self.offers: list[str] = []
        self._size = 0

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        reply, other = None, []
        for line in lines.removeprefix(b"\xef\xbb\xbf").splitlines(True):
            words = line.split()
            if words[:1] == [self.mark]:
                reply = ""
            elif words[:1] == [b"option"] and self._size < _MAX_OFFERS:
                self.offers.append(line.decode(errors="replace"))
                self._size += len(line)
            elif words and words[0] != b"id":
                other.append(line)
        return reply, b"".join(other)


class _Search(Reader):
    """Waits for `bestmove`, and keeps the last exact score of the main line."""

    mark = b"bestmove"
    scored = latest = b""

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        best = _BEST_MOVE.search(lines) if self.mark in lines else None
        after = lines[best.end() :] if best else b""
        self.latest = lines = lines[: best.start()] if best else lines
        end = len(lines)
        while (found := lines.rfind(b"score", 0, end)) >= 0:
            end = lines.rfind(b"\n", 0, found) + 1
            words = lines[end : lines.index(b"\n", found)].split()
            line = b" ".join(words).partition(b" string")[0]
            if words[0] == b"info" and b" score " in line and not _NOT_MAIN.search(line):
                self.scored = line
                break
        is_all_info = lines.count(b"\ninfo ") + lines.startswith(b"info ") == lines.count(b"\n")
        other = b"" if is_all_info else _INFO.sub(b"", lines)
        return best and best[1].decode(errors="backslashreplace"), other + (
            after and _INFO.sub(b"", after)
        )

    def summary(self) -> str:
        figures, _, moves = self.scored.partition(b" pv ")
        words = _DEPTH_AND_SCORE.findall(figures)[:3]
        words += [b"pv", *moves[:40].split()[:_MOVES_SHOWN]] if moves else []
        return b" ".join(words).decode(errors="replace")

    def unfinished_business(self) -> bytes:
        return b"".join(_INFO.findall(self.latest[-2000:]))


class UciEngine(UciDriver, EnginePlayer):
    def greet(self) -> float:
        _, options, nodes, depth = self.bot.engine
        _, seconds = self.await_reply(self.opener, None, hello := _Word(b"uciok"))
        if self.game.rules["chess960"]:
            if not any("uci_chess960" in offer.lower() for offer in hello.offers):
                raise BotError(Problem("start", "it does not offer the option UCI_Chess960"))
            options = (*options, ("UCI_Chess960", "true"))
        limits = "".join(
            f" {key} {value}" for key, value in (("nodes", nodes), ("depth", depth)) if value
        )
        self.dialect = ("uci", limits, *setting_lines(self.bot.name, options, hello.offers))
        return seconds + self.tell(self.introduction(self.game).removeprefix(self.opener), None)[1]

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        return self.await_reply(prompt, limit, _Word(b"readyok"))

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        self._prompt = prompt
        move, seconds = self.await_reply(prompt, max(limit, 1e-6), search := _Search())
        return Answer(move, search.summary()), seconds

    def reject(self, move: str, reason: str) -> Problem:
        move = shorten(self.log.clean(move), 60)
        if move in ("", "(none)", "0000", "none"):
            reason = "it gave no move, but has legal ones"
        problem = super().reject(move, self.log.clean(reason))
        return self.dismiss(problem._replace(answer=f"bestmove {move}"), self._prompt)
