"""This driver speaks UCI, the protocol of chess engines."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from arena.common.errors import ArenaError
from arena.common.text import shorten
from arena.games import Game, State
from arena.players.bot import EnginePlayer
from arena.players.listener import BYTE_ORDER_MARK, Reader
from arena.players.player import Answer, Driver, Player, TimedAnswer
from arena.players.uci_info import SearchInfo, scored_info
from arena.players.uci_options import setoption_lines
from arena.players.uci_variations import VariationChecker
from arena.records.games import BotError, Problem

_BEST_MOVE_LINE = re.compile(rb"(?m)^[ \t]*bestmove\b[ \t]*((\S*).*)\n")
_INFO_OR_BLANK_LINE = re.compile(rb"(?m)^[ \t]*(?:info\b.*|\r)?\n")
_PGN_COMMENT = b"info string pgncomment "  # OpenBench's engines start a remark on a move so.
_MAX_UNPARSED_BYTES = 2**15
_MAX_KEPT_TEXT = 1200  # The characters that are kept of a variation, or of such a remark.
_MAX_OPTION_BYTES = 200_000
# Engines look at their node limit only now and then, so they may pass it by this much.
_OVERSHOOT_FACTOR = 10
_OVERSHOOT_NODES = 20_000
_OTHER_LIMITS = "limit it with `depth` (or --depth), or with the clock alone"


def move_time(limit_ms: float) -> int:
    """Return the `movetime` to ask for. It is less than the limit, since engines overshoot."""
    return max(1, int(limit_ms - min(limit_ms / 2, 25 + limit_ms / 20)))


class UciDialect(NamedTuple):
    """A UCI dialect holds how an engine is set up, and how its searches are limited."""

    search_limits: str = ""  # The end of each `go` line, such as " nodes 500".
    setoption_lines: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, stored: Sequence[str]) -> Self:
        """Return the dialect that a stored game's list of strings describes."""
        _protocol, search_limits, *lines = stored
        return cls(search_limits=search_limits, setoption_lines=tuple(lines))

    def to_stored(self) -> Sequence[str]:
        """Return the strings to store with a game: `uci`, the search limits and the options."""
        return ("uci", self.search_limits, *self.setoption_lines)


class UciDriver(Driver):
    """The driver sends the whole game so far with each request for a move."""

    opener = "uci\n"
    dialect: UciDialect

    def introduction(self, game: Game) -> str:
        """Return the commands that a new engine is sent before its first game."""
        return "".join(f"{line}\n" for line in ("uci", *self.dialect.setoption_lines, "isready"))

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        """Take a seat in a new game, and note its first position and both sides' clocks."""
        super().start(game, state, seat, seed, players)
        white, black = players
        self._clocks = white.clock, black.clock
        fen = state.view(seat)["start"]
        self._position = f"position fen {fen}" if fen else "position startpos"
        self._moves = ""
        self._is_new_game = True

    def hear(self, seat: int, move: str) -> None:
        """Add a move that was played to the list that the next `position` command sends."""
        self._moves = f"{self._moves or ' moves'} {move}"

    def choose(self) -> TimedAnswer:
        """Send `position` and `go`, and return the engine's move and the seconds that it took."""
        if self._is_new_game:
            self._is_new_game = False
            self._tell("ucinewgame\nisready\n", None)
        clock = self.clock
        limits = self.dialect.search_limits
        if clock.control.is_game_clock:
            white, black = self._clocks
            moves_to_go = f" movestogo {clock.moves_to_go}" if clock.control.moves else ""
            winc, binc = white.control.increment_ms or 0, black.control.increment_ms or 0
            gains = f" winc {winc} binc {binc}"
            if clock.control.margin_ms is not None:  # fastchess leaves out an increment of 0.
                gains = gains.replace(" winc 0", "").replace(" binc 0", "")
            limits = (
                f" wtime {max(1, int(white.left_ms))} btime {max(1, int(black.left_ms))}"
                f"{gains}{moves_to_go}{limits}"
            )
        elif clock.control.margin_ms is not None and not clock.control.is_unlimited:
            # The margin allows for the engine's overshoot, so it is told its whole limit.
            limits += f" movetime {int(clock.announced_ms)}"
        elif not limits:
            limits = f" movetime {move_time(clock.announced_ms)}"
        return self._ask(f"{self._position}{self._moves}\ngo{limits}\n", clock.allowed_seconds)

    def farewell(self) -> str:
        """Return the command that tells the engine to quit."""
        return "quit\n"


class _WordReader(Reader):
    """This reader waits for a word such as `uciok`, and keeps the `option` lines that it sees."""

    def __init__(self, word: bytes) -> None:
        self.mark = word
        self.option_lines: list[str] = []
        self._option_bytes = 0

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        """Take in more lines. Return "" once the awaited word has come, and any debug output."""
        reply = None
        debug_lines = []
        for line in lines.removeprefix(BYTE_ORDER_MARK).splitlines(True):
            if not (words := line.split()):
                continue
            if words[0] == self.mark:
                reply = ""
            elif words[0] == b"option" and self._option_bytes < _MAX_OPTION_BYTES:
                self.option_lines.append(line.decode(errors="replace"))
                self._option_bytes += len(line)
            elif words[0] != b"id":
                debug_lines.append(line)
        return reply, b"".join(debug_lines)


class _SearchReader(Reader):
    """This reader waits for `bestmove`, and keeps the last exact score of the main line.

    If a search gives none, its last bound is kept, as fastchess does.
    """

    mark = b"bestmove"
    _info = SearchInfo()
    _unparsed = b""  # Parsing waits for the search's end, since only the last score is wanted.
    _latest_lines = b""
    _pgn_comment = b""
    whole_answer = ""  # All that followed `bestmove` on its line.

    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        """Take in more lines, noting the last score. Return any `bestmove`, and debug output."""
        move = None
        lines_after = b""
        mark_at = lines.find(self.mark)
        # The pattern is slow, so it starts at the first line that can match.
        if mark_at >= 0 and (
            best := _BEST_MOVE_LINE.search(lines, lines.rfind(b"\n", 0, mark_at) + 1)
        ):
            self.whole_answer = best[1].decode(errors="backslashreplace")
            move = best[2].decode(errors="backslashreplace")
            lines_after = lines[best.end() :]
            lines = lines[: best.start()]
        self._latest_lines = lines
        self._unparsed += lines
        if len(self._unparsed) > _MAX_UNPARSED_BYTES:
            self._parse_scores()
        if (comment_at := lines.rfind(_PGN_COMMENT)) >= 0:
            self._pgn_comment = lines[comment_at : lines.index(b"\n", comment_at)].rstrip()
        # Counting is much quicker than the pattern, and mostly shows that it is not needed.
        is_all_info = lines.count(b"\ninfo ") + lines.startswith(b"info ") == lines.count(b"\n")
        debug_output = b"" if is_all_info else _INFO_OR_BLANK_LINE.sub(b"", lines)
        if lines_after:
            debug_output += _INFO_OR_BLANK_LINE.sub(b"", lines_after)
        return move, debug_output

    @property
    def info(self) -> SearchInfo:
        """Return what the line with the score to keep has said."""
        if self._unparsed:
            self._parse_scores()
        return self._info

    def _parse_scores(self) -> None:
        """Look for a score in the lines that have come, from the last one backwards."""
        lines, self._unparsed = self._unparsed, b""
        line_start = len(lines)
        has_bound = False
        while (score_at := lines.rfind(b"score", 0, line_start)) >= 0:
            line_start = lines.rfind(b"\n", 0, score_at) + 1
            info = scored_info(lines[line_start : lines.index(b"\n", score_at)])
            if info and info.is_exact:
                self._info = info
                break
            if info and not (has_bound or self._info.is_exact):
                self._info, has_bound = info, True

    def summary(self, clean: Callable[[str], str]) -> str:
        """Return the figures and the variation, after any comment for PGN, to keep with the move.

        The engine's own text goes through `clean` before it is cut.
        """
        text, variation, _, _ = self.info
        if variation:
            moves = clean(variation.decode(errors="replace"))
            text = f"{text} pv {moves[:_MAX_KEPT_TEXT]}"
        if text and self._pgn_comment:  # It comes first, since readers take the last score.
            comment = clean(self._pgn_comment.decode(errors="replace"))
            text = f"{comment[:_MAX_KEPT_TEXT]}\n{text}"
        return text

    def partial_reply(self) -> bytes:
        """Return the last `info` lines of a search that gave no move, for the log."""
        return b"".join(_INFO_OR_BLANK_LINE.findall(self._latest_lines[-2000:]))


class UciEngine(UciDriver, EnginePlayer):
    """A UCI engine is a process that speaks UCI."""

    def _greet(self) -> float:
        """Learn a new engine's options, set the bot's own, and return the seconds that it took."""
        engine = self.bot.engine
        self._variations = VariationChecker()
        reader = _WordReader(b"uciok")
        _, seconds = self._await_reply(self.opener, None, reader, is_greeting=True)
        self.option_lines = reader.option_lines
        options = engine.options
        if self.game.rules["chess960"]:
            if not any("uci_chess960" in line.lower() for line in reader.option_lines):
                cause = "it does not offer the option UCI_Chess960"
                raise BotError(Problem(kind="start", cause=cause))
            options = (*options, ("UCI_Chess960", "true"))
        try:
            lines = setoption_lines(self.bot.name, options, reader.option_lines)
        except ArenaError as error:  # Its message quotes what the engine offers.
            raise ArenaError(self.log.clean(str(error))) from None
        limits = {"nodes": engine.nodes, "depth": engine.depth}
        self.dialect = UciDialect(
            search_limits="".join(f" {word} {limit}" for word, limit in limits.items() if limit),
            setoption_lines=lines,
        )
        return seconds + self._finish_introduction()

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send lines that end in `isready`, and wait for `readyok`."""
        return self._await_reply(prompt, limit, _WordReader(b"readyok"))

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Send a request for a move, and return the engine's answer and the seconds taken."""
        self._last_prompt = prompt
        search = self._last_search = _SearchReader()
        try:
            # A limit of 0 would be taken for none.
            move, seconds = self._await_reply(prompt, max(limit, 1e-6), search)
        except BotError as error:
            raise BotError(self._with_hint_on_nodes(error.problem)) from None
        if self._has_ignored_nodes():
            self.warn(f"{self.bot.plain_name} seems to ignore `go nodes`; {_OTHER_LIMITS}")
        variation = search.info.variation
        if illegal := self._variations.illegal_start(self.state, variation, seconds):
            self.warn(
                f"{self.bot.plain_name} printed an illegal PV; its games still count\n"
                f"  {self._position}{self._moves}\n"
                f"  pv {self.log.clean(' '.join(illegal))} <- the illegal move"
            )
        return Answer(move, search.summary(self.log.clean)), seconds

    def _has_ignored_nodes(self) -> bool:
        """Tell whether the last search reported far more nodes than the engine is allowed."""
        allowed = self.bot.engine.nodes
        searched = self._last_search.info.nodes
        return allowed is not None and searched > allowed * _OVERSHOOT_FACTOR + _OVERSHOOT_NODES

    def _with_hint_on_nodes(self, problem: Problem) -> Problem:
        """Return a failed search's problem, with a hint if its node limit did not stop it."""
        if problem.kind != "timeout" or not (allowed := self.bot.engine.nodes):
            return problem
        searched = self._last_search.info.nodes
        if self._has_ignored_nodes():
            hint = f"It ignores `go nodes {allowed}`, and searched {searched:,}: {_OTHER_LIMITS}."
        elif 0 < searched <= allowed:
            hint = "Allow more `time`, or lower `nodes`."
        else:
            hint = f"{problem.hint} If it ignores `go nodes`, {_OTHER_LIMITS}."
        return problem._replace(hint=hint)

    def reject(self, move: str, reason: str) -> Problem:
        """End the engine for an illegal move, and return the problem to record."""
        # The whole line is masked, since the move may be only the first word of a value.
        answer, reason = self._masked_refusal(self._last_search.whole_answer, reason)
        move = shorten(answer.split()[0], 60) if answer.strip() else ""
        if move in ("", "(none)", "0000", "none"):
            reason = "it gave no move, but has legal ones"
        problem = super().reject(move, reason)
        return self._dismiss(problem._replace(answer=f"bestmove {move}"), self._last_prompt)
