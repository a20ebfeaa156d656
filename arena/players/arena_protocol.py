"""This driver speaks arena's own protocol."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from time import monotonic
from typing import Self

from arena import protocol
from arena.common.text import shorten
from arena.games import Game, Outcome, SimultaneousState, State, steps
from arena.games.hooks import hooks_of
from arena.games.hosted import Request
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.players import diagnosis
from arena.players.bot import BotPlayer
from arena.players.connection import Silence
from arena.players.listener import lines_starting
from arena.players.player import Driver, Player, TimedAnswer
from arena.process.mask import Mask
from arena.records.games import BotError, Problem

_READY_LINE = lines_starting(b"ready")
_MOVE_OR_INFO_LINE = lines_starting(b"move|info")
_PLAYED = [f"played {seat} " for seat in range(256)]
# A bot that never gets a turn must not pile up input, so it misses what is past these limits.
_MAX_UNSENT_CHARACTERS = 32_768
_MAX_UNSYNCED_GAMES = 1000

_go_line = lru_cache(maxsize=1024)(protocol.go_line)
_result_line = lru_cache(maxsize=256)(protocol.result_line)


class ArenaDialect:
    """An arena dialect holds what a bot asked for in its `ready` line.

    It is read on every move, and a slot is quicker to read than a named tuple's field.
    """

    __slots__ = ("skips_legal", "skips_view", "syncs")

    def __init__(
        self, *, skips_legal: bool = False, skips_view: bool = False, syncs: bool = False
    ) -> None:
        self.skips_legal = skips_legal  # The bot wants no `legal` line.
        self.skips_view = skips_view  # The bot wants no `view` line, unless the game hides things.
        self.syncs = syncs  # The bot answers each `game` line with `ready`.

    @classmethod
    def from_ready(cls, arguments: str) -> Self:
        """Read the dialect from the text that follows the word `ready`."""
        asked = protocol.decode_pairs(arguments.lower().split())
        skipped = asked.get("skip", "").split(",")
        return cls(
            skips_legal="legal" in skipped,
            skips_view="view" in skipped,
            syncs="game" in asked.get("sync", "").split(","),
        )

    @classmethod
    def from_stored(cls, stored: Sequence[str]) -> Self:
        """Return the dialect that a stored game's list of words describes."""
        return cls(
            skips_legal="legal" in stored, skips_view="view" in stored, syncs="sync" in stored
        )

    def to_stored(self) -> Sequence[str]:
        """Return a word for each thing that the bot asked for in its `ready` line."""
        words = {"legal": self.skips_legal, "view": self.skips_view, "sync": self.syncs}
        return [word for word, is_asked in words.items() if is_asked]


@lru_cache(maxsize=256)
def _seat_facts(game: Game, seat: int, state_kind: type[State]) -> tuple[str, str, bool, bool]:
    """Work out what is the same for a seat in every game, so that no game pays for it.

    Return the `game` line's text before and after its seed; whether the game has turns with
    listed moves; and whether that list is worth keeping, since the game would check a move only
    by listing them all again.
    """
    before, after = protocol.game_line_parts(game.name, seat, game.players, game.rules)
    lists_turns = traits_of(game).lists_moves and not issubclass(state_kind, SimultaneousState)
    keeps_list = state_kind.play is State.play and state_kind.legal_text is State.legal_text
    return before, after, lists_turns, keeps_list


def _from_last_game_line(prompt: str) -> str:
    """Return the part of a prompt that is about the present game, without earlier games' lines."""
    return prompt[prompt.rfind("\ngame ") + 1 :]


class ArenaDriver(Driver):
    """The driver holds lines back until its next request for a move, to save writes."""

    opener = protocol.GREETING
    dialect: ArenaDialect
    _unsent = ""  # The lines that are held back.
    _unsynced: tuple[str, ...] = ()  # Earlier texts, each ending in a `game` line to be answered.
    _go = ""  # The latest `go` line.
    _go_ms = -1.0  # The time left for which that line may be used again.
    _limit = 0.0  # The seconds that a move may take, with that much time left.

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        """Take a seat in a new game, and queue the `game` line that tells the bot of it."""
        # These repeat `Player.start`, to save a call in every game.
        self.game = game
        self.state = state
        self.seat = seat
        self.offered = ()
        before, after, self._lists_turns, self._keeps_list = _seat_facts(game, seat, type(state))
        if not self._lists_turns:
            self._example_rng = Random(f"example {seed}")
        unsent = self._unsent if len(self._unsent) < _MAX_UNSENT_CHARACTERS else ""
        self._unsent = f"{unsent}{before}{seed}{after}"
        if self.dialect.syncs:
            self._unsynced = (*self._unsynced[-_MAX_UNSYNCED_GAMES:], self._unsent)
            self._unsent = ""

    def hear(self, seat: int, move: str) -> None:
        """Queue the line that tells the bot that `seat` played `move`, for its next prompt."""
        self._unsent = f"{self._unsent}{_PLAYED[seat]}{move}\n"

    def hear_chance(self, value: str) -> None:
        """Queue the line that tells the bot a chance event's result, for its next prompt."""
        self._unsent += protocol.chance_line(value)

    def choose(self) -> TimedAnswer:
        """Send the queued lines, the view, the legal moves and `go`, and return the answer."""
        left_ms = self.clock.left_ms
        if left_ms != self._go_ms:
            _, increment_ms, period, _, _, _, _ = self.clock.control
            self._limit = (left_ms + self.clock.margin_ms) / 1000
            moves_to_go = self.clock.moves_to_go if period else None
            time_ms = self.clock.announced_ms
            self._go = _go_line(int(time_ms), increment_ms, moves_to_go, int(left_ms - time_ms))
            self._go_ms = -1 if period else left_ms  # A count of moves changes every time.
        while self._unsynced:
            lines = self._unsynced[0]
            self._unsynced = self._unsynced[1:]
            self._tell(lines, None)
        state = self.state
        if self.dialect.skips_view and not self.game.hidden:
            view = ""
        else:
            view = f"view {state.view_text(self.seat)}\n"
        if self.dialect.skips_legal:
            prompt = f"{self._unsent}{view}{self._go}"
        elif not self._lists_turns:
            prompt = f"{self._unsent}{view}{self._legal_or_example()}{self._go}"
        elif self._keeps_list:
            self.offered = list(state.legal_moves())
            prompt = f"{self._unsent}{view}legal {' '.join(self.offered)}\n{self._go}"
        else:
            prompt = f"{self._unsent}{view}legal{state.legal_text()}\n{self._go}"
        self._unsent = ""
        self.last_prompt = prompt
        try:
            return self._ask(prompt, self._limit)
        except Silence as silence:
            return self._handle_silence(silence, self._limit)

    def _legal_or_example(self) -> str:
        """Return a simultaneous game's `legal` line, or a free-form game's `example` line.

        A hosted game may give either, or neither.
        """
        state = self.state
        if traits_of(self.game).lists_moves:
            return f"legal {' '.join(steps.legal_moves(state, self.seat))}\n"
        if isinstance(state, Request) and (state.offer.listed or not state.offer.example):
            return f"legal {' '.join(state.offer.listed)}\n" if state.offer.listed else ""
        return f"example {steps.random_move(self.game, state, self.seat, self._example_rng)}\n"

    def _handle_silence(self, silence: Silence, limit: float) -> TimedAnswer:
        """Get an answer to the last prompt after all, or raise. Only a process can be silent."""
        raise silence

    def finish(self, outcome: Outcome) -> None:
        """Queue the lines that tell the bot the game's result, and any points."""
        if type(outcome) is not Outcome and (points := points_of(outcome)):
            self._unsent += protocol.points_line(points)
        self._unsent += _result_line(tuple(outcome.scores))

    def farewell(self) -> str:
        """Return the last lines to send the bot: all that are still queued, and then `quit`."""
        return "".join(self._unsynced) + self._unsent + protocol.QUIT


class ArenaBot(ArenaDriver, BotPlayer):
    """An arena bot is a process that speaks arena's own protocol. It may exit after any game."""

    def _greet(self) -> float:
        """Wait for a new process's `ready`, note its dialect, and return the seconds it took."""
        connection = self._connection
        limit = self._limits.startup_ms / 1000
        try:
            ready, seconds = connection.converse(
                self.opener.encode(), limit, _READY_LINE, monotonic()
            )
        except Silence as silence:
            raise self._greeting_fault(silence) from None
        self.dialect = ArenaDialect.from_ready(ready.move or "")
        connection.answer_line = _MOVE_OR_INFO_LINE
        self._secrets = Mask(value for _, value in self.bot.secrets)
        # Asking the connection directly, and not through `self.ask`, saves a call on every move.
        self._ask = self.ask if self.bot.secrets else connection.ask
        return seconds

    def _greeting_fault(self, silence: Silence) -> BotError:
        """End a bot that never said `ready`, and return the error to raise."""
        problem = diagnosis.diagnose(silence.kind, self._connection, self._limits, is_greeting=True)
        if engine_protocol := hooks_of(self.game).engine_protocol:
            problem = diagnosis.suggest_protocol(problem, engine_protocol)
        elif problem.kind == "timeout" and self._is_compiled_program():
            problem = diagnosis.suggest_protocol(problem, "uci")  # The game may be only a guess.
        return BotError(self._dismiss(problem, self.opener))

    def _is_compiled_program(self) -> bool:
        """Tell whether the bot runs without an interpreter, as most engines do."""
        return not isinstance(self.bot.command, str) and self.bot.command[0].startswith(("./", "/"))

    @property
    def learns(self) -> bool:
        """Tell whether the bot asked for time to work on each result, with `sync=game`."""
        return self.dialect.syncs

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Ask for a move, and mask the bot's secrets in it before the game or a rival sees it.

        A value from `env` stays, since it may be a setting that the bot is meant to play.
        """
        answer, seconds = self._connection.ask(prompt, limit)
        if answer.move:
            answer = answer._replace(move=self._secrets.hide(answer.move))
        return answer, seconds

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send lines that end in a `game` line, and wait for the bot's `ready`."""
        startup_limit = self._limits.startup_ms / 1000
        try:
            return "", self._connection.await_line(prompt, startup_limit, _READY_LINE)
        except Silence as silence:
            if not self._relaunch_if_exited(silence, prompt):
                problem = diagnosis.diagnose_sync(silence.kind, self._connection, self._limits)
                raise BotError(self._dismiss(problem, prompt)) from None
        return self.tell(_from_last_game_line(prompt), None)

    def _relaunch_if_exited(self, silence: Silence, prompt: str) -> bool:
        """Start the bot again if it exited cleanly after an earlier game, and tell whether so."""
        spans_games = prompt != _from_last_game_line(prompt)
        if not spans_games or silence.kind not in ("crash", "timeout"):
            return False
        if self._connection.child.wait(diagnosis.EXIT_SECONDS) != 0:
            return False
        self._connection.child.end()
        self.launch()
        return True

    def _handle_silence(self, silence: Silence, limit: float) -> TimedAnswer:
        """Ask a new process if the bot exited between games. Otherwise raise its fault."""
        prompt = self.last_prompt
        if self._relaunch_if_exited(silence, prompt):
            prompt = _from_last_game_line(prompt)
            try:
                return self.ask(prompt, limit)
            except Silence as second_silence:
                silence = second_silence
        if silence.kind != "timeout":  # Work on an earlier game's lines explains only lateness.
            prompt = _from_last_game_line(prompt)
        problem = diagnosis.diagnose(silence.kind, self._connection, self._limits, prompt)
        raise BotError(self._dismiss(problem, prompt))

    def reject(self, move: str, reason: str) -> Problem:
        """End the process for an illegal move, and return the problem to show its author."""
        move, reason = self._masked_refusal(move, reason)
        offer = self.state.offer if isinstance(self.state, Request) else None
        if offer and (self.dialect.skips_legal or not offer.listed):
            hint = self.game.move_help
        elif offer or traits_of(self.game).lists_moves:
            hint = "Choose one of the moves in the `legal` line."
            if len(move.split()) > 1:
                reason = "a move is one word"
        else:
            hint = "This game lists no moves; the `example` line has one that it takes."
        if move:
            quote = f"{shorten(move, 60)!r}: {shorten(reason, 300)}"
        else:
            quote = "`move` came with no move after it"
        answer = shorten(f"move {move}".rstrip(), 200)
        problem = super().reject(move, reason)._replace(quote=quote, hint=hint, answer=answer)
        return self._dismiss(problem, _from_last_game_line(self.last_prompt))
