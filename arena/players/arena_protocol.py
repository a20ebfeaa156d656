"""The driver for arena's own protocol."""

from collections.abc import Callable
from functools import lru_cache
from time import monotonic

from arena import protocol
from arena.games import Game, Outcome, State
from arena.players import diagnosis
from arena.players.bot import BotPlayer
from arena.players.connection import Silence
from arena.players.listener import lines_starting
from arena.players.player import Player, TimedAnswer
from arena.records.games import BotError, Problem
from arena.text import shorten

_READY = lines_starting(b"ready")
_MOVE = lines_starting(b"move|info")
_MAX_UNSENT = 32_768

_result_line = lru_cache(maxsize=256)(protocol.result_line)


@lru_cache(maxsize=256)
def _game_line(game: Game, seat: int) -> tuple[str, str]:
    return protocol.game_line_parts(game.name, seat, game.players, game.rules)


class ArenaDriver(Player):
    """Puts a game into the protocol's lines. They wait for the next prompt, to save writes."""

    ask: Callable[[str, float], TimedAnswer]  # Takes the prompt, and a limit in seconds.
    skip: frozenset[str] = frozenset()
    _unsent = _prompt = _go = ""
    _go_ms = -1.0

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        self.game, self.state, self.seat = game, state, seat
        if len(self._unsent) > _MAX_UNSENT:  # A bot that never moves must not pile up input.
            self._unsent = ""
        before, after = _game_line(game, seat)
        self._unsent += f"{before}{seed}{after}"

    def hear(self, seat: int, move: str) -> None:
        self._unsent += f"played {seat} {move}\n"

    def choose(self, left_ms: float) -> TimedAnswer:
        if left_ms != self._go_ms:
            self._go, self._go_ms = protocol.go_line(int(left_ms), self.time.increment_ms), left_ms
        state = self.state
        if self.skip:
            prompt = f"{self._unsent}{self._wanted_lines()}{self._go}"
        else:
            view, legal = state.view_text(self.seat), state.legal_text()
            prompt = f"{self._unsent}view {view}\nlegal{legal}\n{self._go}"
        self._unsent, self._prompt = "", prompt
        try:
            return self.ask(prompt, left_ms / 1000)
        except Silence as silence:
            return self._unanswered(silence, left_ms / 1000)

    def _wanted_lines(self) -> str:
        sends_view = self.game.hidden or "view" not in self.skip
        view = f"view {self.state.view_text(self.seat)}\n" if sends_view else ""
        return view if "legal" in self.skip else f"{view}legal{self.state.legal_text()}\n"

    def _unanswered(self, silence: Silence, limit: float) -> TimedAnswer:
        raise silence

    def finish(self, outcome: Outcome) -> None:
        self._unsent += _result_line(tuple(outcome.scores))

    def farewell(self) -> str:
        return self._unsent + protocol.QUIT


class ArenaBot(ArenaDriver, BotPlayer):
    def greet(self) -> float:
        greeting, limit = protocol.GREETING, self.limits.startup_ms / 1000
        try:
            ready, seconds = self.connection.converse(greeting.encode(), limit, _READY, monotonic())
        except Silence as silence:
            raise self._fault(silence, greeting) from None
        self.skip = protocol.skipped_lines(ready.move or "")
        self.connection.answer_line, self.ask = _MOVE, self.connection.ask
        return seconds

    def _this_game(self) -> str:
        """The last prompt, without what it told of earlier games."""
        return self._prompt[self._prompt.rfind("\ngame ") + 1 :]

    def _unanswered(self, silence: Silence, limit: float) -> TimedAnswer:
        prompt = self._prompt
        may_have_left = prompt != self._this_game() and silence.kind in ("crash", "timeout")
        if may_have_left and self.connection.child.wait(diagnosis.EXIT_PATIENCE) == 0:
            self.connection.child.end()  # A bot may exit after each game.
            self.launch()
            prompt = self._this_game()
            try:
                return self.ask(prompt, limit)
            except Silence as again:
                silence = again
        raise self._fault(silence, prompt if silence.kind == "timeout" else self._this_game())

    def _fault(self, silence: Silence, prompt: str) -> BotError:
        problem = diagnosis.diagnose(silence.kind, self.connection, self.limits, prompt)
        return BotError(self.dismiss(problem, prompt))

    def reject(self, move: str, reason: str) -> Problem:
        move, reason = self.log.clean(move), self.log.clean(reason)
        quote = (
            f"{shorten(move, 60)!r}: {'a move is one word' if len(move.split()) > 1 else reason}"
        )
        problem = (
            super()
            .reject(move, reason)
            ._replace(
                quote=quote if move else "`move` came with no move after it",
                hint="Choose one of the moves in the `legal` line.",
                answer=shorten(f"move {move}".rstrip(), 200),
            )
        )
        return self.dismiss(problem, self._this_game())
