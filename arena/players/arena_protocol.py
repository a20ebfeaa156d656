"""The driver for arena's own protocol."""

from functools import lru_cache
from random import Random
from time import monotonic

from arena import protocol
from arena.common.text import shorten
from arena.games import Game, Outcome, SimultaneousState, State, steps
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.players import diagnosis
from arena.players.bot import BotPlayer
from arena.players.connection import Silence
from arena.players.listener import lines_starting
from arena.players.player import Driver, TimedAnswer
from arena.records.games import BotError, Problem

_READY = lines_starting(b"ready")
_MOVE = lines_starting(b"move|info")
_PLAYED = [f"played {seat} " for seat in range(256)]
_MAX_UNSENT = 32_768
_MAX_UNREADY = 1000

_go_line = lru_cache(maxsize=1024)(protocol.go_line)
_result_line = lru_cache(maxsize=256)(protocol.result_line)


@lru_cache(maxsize=256)
def _game_line(game: Game, seat: int, state_kind: type[State]) -> tuple[str, str, bool, bool]:
    """With whether the game's prompts are of the usual kind, and whether it checks a move only by
    listing all of them again."""
    is_usual = traits_of(game).lists_moves and not issubclass(state_kind, SimultaneousState)
    relists = state_kind.play is State.play and state_kind.legal_text is State.legal_text
    return *protocol.game_line_parts(game.name, seat, game.players, game.rules), is_usual, relists


def _of_last_game(prompt: str) -> str:
    return prompt[prompt.rfind("\ngame ") + 1 :]


class ArenaDriver(Driver):
    """Lines wait for the next prompt, to save writes."""

    opener = protocol.GREETING  # Its dialect is what the bot's `ready` asked for.
    _unsent = _prompt = _go = ""
    _go_ms = -1.0
    _unready: tuple[str, ...] = ()  # Each ends with a `game` line that the bot is to answer.

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        self.game, self.state, self.seat = game, state, seat
        # A bot that never moves must not pile up input.
        unsent = self._unsent if len(self._unsent) < _MAX_UNSENT else ""
        before, after, self._is_usual, self._keeps_list = _game_line(game, seat, type(state))
        self.offered = ()
        if not self._is_usual:
            self._examples = Random(f"example {seed}")
        self._unsent = f"{unsent}{before}{seed}{after}"
        if "sync" in self.dialect:
            self._unready, self._unsent = (*self._unready[-_MAX_UNREADY:], self._unsent), ""

    def hear(self, seat: int, move: str) -> None:
        self._unsent = f"{self._unsent}{_PLAYED[seat]}{move}\n"

    def hear_chance(self, value: str) -> None:
        self._unsent += protocol.chance_line(value)

    def choose(self, left_ms: float) -> TimedAnswer:
        if left_ms != self._go_ms:
            _, increment, period = self.time
            self._go = _go_line(int(left_ms), increment, period and self.moves_to_go)
            self._go_ms = -1 if period else left_ms
        while self._unready:
            news, self._unready = self._unready[0], self._unready[1:]
            self.tell(news, None)
        state, dialect = self.state, self.dialect
        skips_view = dialect and "view" in dialect and not self.game.hidden
        view = "" if skips_view else f"view {state.view_text(self.seat)}\n"
        if dialect and "legal" in dialect:
            prompt = f"{self._unsent}{view}{self._go}"
        elif not self._is_usual:
            prompt = f"{self._unsent}{view}{self._unusual_choices()}\n{self._go}"
        elif self._keeps_list:
            self.offered = list(state.legal_moves())
            prompt = f"{self._unsent}{view}legal {' '.join(self.offered)}\n{self._go}"
        else:
            prompt = f"{self._unsent}{view}legal{state.legal_text()}\n{self._go}"
        self._unsent, self._prompt = "", prompt
        try:
            return self.ask(prompt, left_ms / 1000)
        except Silence as silence:
            return self._unanswered(silence, left_ms / 1000)

    def _unusual_choices(self) -> str:
        if traits_of(self.game).lists_moves:
            return f"legal {' '.join(steps.legal_moves(self.state, self.seat))}"
        return f"example {steps.random_move(self.game, self.state, self.seat, self._examples)}"

    def _unanswered(self, silence: Silence, limit: float) -> TimedAnswer:
        raise silence

    def finish(self, outcome: Outcome) -> None:
        if type(outcome) is not Outcome and (points := points_of(outcome)):
            self._unsent += protocol.points_line(points)
        self._unsent += _result_line(tuple(outcome.scores))

    def farewell(self) -> str:
        return "".join(self._unready) + self._unsent + protocol.QUIT


class ArenaBot(ArenaDriver, BotPlayer):
    def greet(self) -> float:
        greeting, limit = protocol.GREETING, self.limits.startup_ms / 1000
        try:
            ready, seconds = self.connection.converse(greeting.encode(), limit, _READY, monotonic())
        except Silence as silence:
            raise self._fault(silence, greeting) from None
        self.dialect = protocol.dialect_of(ready.move or "")
        self.connection.answer_line, self.ask = _MOVE, self.connection.ask
        return seconds

    @property
    def learns(self) -> bool:
        return "sync" in self.dialect

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        startup = self.limits.startup_ms / 1000
        try:
            return "", self.connection.await_line(prompt, startup, _READY)
        except Silence as silence:
            if not self._started_again(silence, prompt):
                problem = diagnosis.diagnose_sync(silence.kind, self.connection, self.limits)
                raise BotError(self.dismiss(problem, prompt)) from None
        return self.tell(_of_last_game(prompt), None)

    def _started_again(self, silence: Silence, prompt: str) -> bool:
        """A bot may exit after each game."""
        may_have_left = prompt != _of_last_game(prompt) and silence.kind in ("crash", "timeout")
        if not may_have_left or self.connection.child.wait(diagnosis.EXIT_PATIENCE) != 0:
            return False
        self.connection.child.end()
        self.launch()
        return True

    def _unanswered(self, silence: Silence, limit: float) -> TimedAnswer:
        if self._started_again(silence, prompt := self._prompt):
            prompt = _of_last_game(prompt)
            try:
                return self.ask(prompt, limit)
            except Silence as again:
                silence = again
        raise self._fault(silence, prompt if silence.kind == "timeout" else _of_last_game(prompt))

    def _fault(self, silence: Silence, prompt: str) -> BotError:
        problem = diagnosis.diagnose(silence.kind, self.connection, self.limits, prompt)
        if (
            prompt == protocol.GREETING
            and problem.kind in ("timeout", "crash", "flood")
            and (other := hooks_of(self.game).engine_protocol)
        ):
            advice = (
                f"If it is a {other.upper()} engine, give it `protocol: {other}`"
                f" (or --protocol {other})."
            )
            problem = problem._replace(
                hint=f"{advice} Otherwise: {problem.hint}" if problem.hint else advice
            )
        return BotError(self.dismiss(problem, prompt))

    def reject(self, move: str, reason: str) -> Problem:
        move, reason = self.log.clean(move), self.log.clean(reason)
        lists_moves = traits_of(self.game).lists_moves
        if lists_moves and len(move.split()) > 1:
            reason = "a move is one word"
        quote = f"{shorten(move, 60)!r}: {shorten(reason, 300)}"
        problem = super().reject(move, reason)
        problem = problem._replace(
            quote=quote if move else "`move` came with no move after it",
            hint="Choose one of the moves in the `legal` line."
            if lists_moves
            else "This game lists no moves; the `example` line has one that it takes.",
            answer=shorten(f"move {move}".rstrip(), 200),
        )
        return self.dismiss(problem, _of_last_game(self._prompt))
