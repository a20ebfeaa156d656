"""This driver speaks arena's own protocol."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Self

from arena import protocol
from arena.games import Game, Outcome, SimultaneousState, State, steps
from arena.games.hosted import Request
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.players.connection import Silence
from arena.players.player import Driver, Player, TimedAnswer
from arena.players.remarks import Remarks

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

    __slots__ = ("skips_legal", "skips_view", "syncs", "uses")

    def __init__(
        self,
        *,
        skips_legal: bool = False,
        skips_view: bool = False,
        syncs: bool = False,
        uses: tuple[str, ...] = (),
    ) -> None:
        self.skips_legal = skips_legal  # The bot wants no `legal` line.
        self.skips_view = skips_view  # The bot wants no `view` line, unless the game hides things.
        self.syncs = syncs  # The bot answers each `game` line with `ready`.
        # The optional words that its lines may start with. No transcript needs them stored.
        self.uses = uses

    @classmethod
    def from_ready(cls, arguments: str) -> Self:
        """Read the dialect from the text that follows the word `ready`."""
        asked = protocol.decode_pairs(arguments.lower().split())
        skipped = asked.get("skip", "").split(",")
        used = asked.get("uses", "").split(",")
        return cls(
            skips_legal="legal" in skipped,
            skips_view="view" in skipped,
            syncs="game" in asked.get("sync", "").split(","),
            uses=tuple(word for word in protocol.OPTIONAL_WORDS if word in used),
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


class ArenaDriver(Driver):
    """The driver holds lines back until its next request for a move, to save writes."""

    opener = protocol.GREETING
    dialect: ArenaDialect
    _unsent = ""  # The lines that are held back.
    _unsynced: tuple[str, ...] = ()  # Earlier texts, each ending in a `game` line to be answered.
    _go = ""  # The latest `go` line.
    _go_ms = -1.0  # The time left for which that line may be used again.
    _limit = 0.0  # The seconds that a move may take, with that much time left.
    _turn = 0  # The moves that have been asked for in this game.
    remarks: Remarks | None = None  # These are made only when a bot first needs them.

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        """Take a seat in a new game, and queue the `game` line that tells the bot of it."""
        # These repeat `Player.start`, to save a call in every game.
        self.game = game
        self.state = state
        self.seat = seat
        self.offered = ()
        self._turn = 0
        self.remarks = None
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
        self._turn += 1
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
