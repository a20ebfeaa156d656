"""This referee is the host of a game that runs its own loop, and answers that game's calls."""

import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from random import Random
from zlib import crc32

from arena.common.side_threads import Call
from arena.games import Drawing, IllegalMove, Outcome
from arena.games.base import MAX_PLIES, spelling
from arena.games.blame import Breach, outside_the_game
from arena.games.hosted import BotFault, Host, HostedGame, Legal, Offer, Request, View
from arena.games.lookup import LIBRARIES
from arena.games.outcome import points_of, with_points
from arena.games.settling import forfeit, settle
from arena.games.traits import traits_of
from arena.players.player import Player, TimedAnswer
from arena.protocol import flaw_in_free_move, game_line_parts
from arena.records.games import BotError, Fault, GameRecord, Problem
from arena.referee import hosted_breaches
from arena.referee.attachments import Attachments
from arena.referee.deal import GamePlan
from arena.referee.together import ask_together, seats_with_network


@dataclass(slots=True)
class _Move:
    seat: int
    text: str
    seconds: float = 0.0
    info: str = ""
    is_rejected: bool = False  # The game has since found it illegal, so the record lacks it.


class _Answers(dict[int, str]):
    """These are the moves from `ask_all`, by seat.

    A game that expects a move from every seat then ends as after any fault, and not with a
    KeyError, by which one bad bot could stop a whole league.
    """

    def __init__(self, faults: Mapping[int, Fault]) -> None:
        self._faults = faults

    def __missing__(self, seat: int) -> str:
        if seat in self._faults:
            raise BotFault(seat, self._faults[seat].problem.kind)
        raise KeyError(seat)


@contextmanager
def _seeded_generators(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's shared generators, for an engine that takes no seed of its own."""
    numpy_random = sys.modules["numpy"].random if "numpy" in sys.modules else None
    generator_before = random.getstate()
    random.seed(seed)
    if numpy_random:
        numpy_before = numpy_random.get_state()
        numpy_random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(generator_before)
        if numpy_random:
            numpy_random.set_state(numpy_before)


class HostedPlay(Host):
    """A hosted play is one hosted game in progress."""

    def __init__(
        self, game: HostedGame, plan: GamePlan, players: Sequence[Player], sandboxed: bool = False
    ) -> None:
        self._has_luck = False  # Whether the game has read its seed, or drawn from `random`.
        self._game = game
        self._plan = plan
        self._players = players
        self._with_network = seats_with_network(players)
        self._sandboxed = sandboxed
        self._moves: list[_Move] = []
        self._faults: dict[int, Fault] = {}  # By seat. Until the end, a ply counts rejected moves.
        self._attachments = Attachments()
        self._opening_rng = Random(f"opening {plan.setup}") if plan.opening else None
        self._opening = 0  # How many moves have been made at random.
        self._checksum = 0  # This covers all that the bots were sent, and what they answered.
        # The host's own trouble, such as an order to stop. A game's `except` must not hide it.
        self._interruption: BaseException | None = None

    @property
    def seed(self) -> int:
        """Return the deal, and note that the game may have luck."""
        self._has_luck = True
        return int(self._plan.setup)

    def play(self) -> GameRecord:
        """Have the game played to its end, and return its record."""
        for seat, player in enumerate(self._players):
            player.clock.reset()
            player.start(self._game, Request(), seat, self._plan.seeds[seat], self._players)
        outcome = self._run()
        for player in self._players:
            player.finish(outcome)
        return self._record(outcome)

    def _run(self) -> Outcome:
        """Run the game's own loop, and return the outcome that counts."""
        game, seed = self._game, int(self._plan.setup)
        try:
            with _seeded_generators(seed):
                outcome = game.run(self)
                self._has_luck |= random.random() != Random(seed).random()
        except BotFault as fault:
            if fault.seat not in self._faults:
                raise Breach(game, "run", "raised BotFault itself; use host.reject") from None
            return self._cut_short()
        finally:
            if self._interruption:
                raise self._interruption.with_traceback(None) from None
        hosted_breaches.check_outcome(game, outcome)
        return settle(game, outcome, self._faults)

    def _cut_short(self) -> Outcome:
        """Return the outcome of a game that has let a fault end it."""
        game = self._game
        outcome = forfeit(game, self._faults)
        if len(traits_of(game).sides) == 1 and game.lowest_points is not None:
            return with_points(*outcome, [float(game.lowest_points)] * game.players)
        return outcome

    def ask(self, seat: int, view: View, legal: Legal = None) -> str:
        """Return a seat's move, or raise BotFault."""
        return self.ask_all({seat: (view, legal)})[seat]

    def ask_all(self, requests: Mapping[int, tuple[View, Legal]]) -> dict[int, str]:
        """Return the move of each seat that makes no fault. Each thinks on its own clock."""
        if self._interruption:
            raise self._interruption
        asked = hosted_breaches.checked_requests(self._game, requests)
        if len(self._moves) >= MAX_PLIES:
            raise Breach(self._game, "run", f"did not end within {MAX_PLIES:,} moves")
        if self._opening >= len(self._plan.opening) or not all(
            request.offer.listed for request, _ in asked.values()
        ):
            self._opening_rng = None
        answers = _Answers(self._faults)
        calls = self._ask_together(asked) if self._with_network and not self._opening_rng else {}
        for seat, (request, is_strict) in asked.items():
            if seat in self._faults:
                continue
            if move := self._move_of(seat, request, is_strict, calls.get(seat)):
                self._moves.append(move)
                answers[seat] = move.text
                course = f"{seat} {request.view_text(seat)} {move.text}\n"
                self._checksum = crc32(course.encode(errors="replace"), self._checksum)
        return answers

    def _ask_together(
        self, asked: Mapping[int, tuple[Request, bool]]
    ) -> dict[int, Call[TimedAnswer]]:
        """Ask the bots with `network` at once, and return their finished calls by seat."""
        seats = self._with_network & {*asked} - {*self._faults}
        for seat in seats:
            self._players[seat].replace_state(asked[seat][0])
            self._players[seat].last_prompt = ""
        with self._dealing_with_bot():
            return ask_together(self._players, seats)

    def _move_of(
        self, seat: int, request: Request, is_strict: bool, call: Call[TimedAnswer] | None
    ) -> _Move | None:
        """Return a seat's move, or record its fault. If `is_strict`, the move must be listed.

        With a `call`, the seat has been asked already.
        """
        if self._opening_rng:
            self._opening += 1
            return _Move(seat, request.random_move(seat, self._opening_rng))
        player = self._players[seat]
        if not call:
            player.replace_state(request)
            player.last_prompt = ""
        with self._dealing_with_bot():
            try:
                (text, info), seconds = call.result() if call else player.choose()
            except BotError as error:
                self._blame(seat, error.problem, len(self._moves))
                return None
            finally:
                if player.last_prompt:
                    self._attachments.note_prompt(seat, player.last_prompt)
            text = text or ""
            try:
                move = _checked_move(text, request.offer, is_strict)
            except IllegalMove as error:
                self._blame(seat, player.reject(text, str(error)), len(self._moves))
                return None
        if player.clock.runs_down:
            player.clock.charge(seconds)
        return _Move(seat, move, seconds, info)

    @contextmanager
    def _dealing_with_bot(self) -> Iterator[None]:
        """Keep the block's time and its errors from being taken for the game's."""
        try:
            with outside_the_game():
                yield
        except BaseException as error:
            self._interruption = error
            raise

    def _blame(self, seat: int, problem: Problem, ply: int) -> None:
        self._faults[seat] = Fault(seat, problem, ply)

    def reject(self, seat: int, reason: str) -> None:
        """Take a seat's last move out of the record as illegal, and raise BotFault."""
        seat = hosted_breaches.checked_seat(self._game, seat)
        if seat not in self._faults:
            plies = (ply for ply, move in enumerate(self._moves) if move.seat == seat)
            if (ply := max(plies, default=-1)) < self._opening:
                why = "was one of its own random opening" if ply >= 0 else "was never asked for"
                raise Breach(self._game, "run", f"rejected a move by seat {seat} that {why}")
            self._moves[ply].is_rejected = True
            with self._dealing_with_bot():
                problem = self._players[seat].reject(self._moves[ply].text, str(reason))
            self._blame(seat, problem, ply)
        raise BotFault(seat, self._faults[seat].problem.kind)

    def show(self, position: str | Drawing) -> None:
        """Add a position to the replay, after the moves so far."""
        if not isinstance(position, str | Drawing):
            kind = type(position).__name__
            raise Breach(self._game, "run", f"must show text or a Drawing, not {kind}")
        self._attachments.show(len(self._moves), position)

    def attach(self, name: str, data: str | bytes) -> None:
        """Keep a file with the game."""
        if not isinstance(name, str) or not isinstance(data, str | bytes | bytearray):
            kinds = f"{type(name).__name__} and {type(data).__name__}"
            raise Breach(self._game, "run", f"must attach a name and text or bytes, not {kinds}")
        self._attachments.attach(name, data)

    def _game_line(self, seat: int) -> str:
        """Return the line that told a seat's bot of this game."""
        game = self._game
        before, after = game_line_parts(game.name, seat, game.players, game.rules)
        return f"{before}{self._plan.seeds[seat]}{after}"

    def _fingerprint(self, outcome: Outcome) -> int:
        """Return the checksum that a game shares with its repeats."""
        course: list[object] = [outcome, points_of(outcome)]
        if not self._moves:  # Then only the seed and the seating tell two games apart.
            course += [self._plan.setup, self._plan.seating]
        # Luck may show in no view. But an adapter reads the seed even for a game without luck.
        elif self._has_luck and not self._game.name.startswith(LIBRARIES):
            course.append(self._plan.setup)
        return crc32(ascii(course).encode(), self._checksum)

    def _record(self, outcome: Outcome) -> GameRecord:
        plan = self._plan
        moves = [move for move in self._moves if not move.is_rejected]
        # This turns a ply that counts rejected moves into the record's.
        plies = [0, *accumulate(not move.is_rejected for move in self._moves)]
        faults = [fault._replace(ply=plies[fault.ply]) for fault in self._faults.values()]
        game_lines = {seat: self._game_line(seat) for seat in self._faults}
        return GameRecord(
            number=plan.number,
            seating=plan.seating,
            seeds=plan.seeds,
            setup=plan.setup,
            opening=self._opening,
            moves=[move.text for move in moves],
            movers=[move.seat for move in moves],
            seconds=[move.seconds for move in moves],
            scores=tuple(map(float, outcome.scores)),
            ending=outcome.ending,
            faults=tuple(sorted(faults, key=attrgetter("ply", "seat"))),
            infos={ply: move.info for ply, move in enumerate(moves) if move.info},
            logs={},
            dialects={},
            sandboxed=self._sandboxed,
            points=points_of(outcome),
            checksum=self._fingerprint(outcome),
            attachments=self._attachments.packed(plies, game_lines),
        )


def _checked_move(move: str, offer: Offer, is_strict: bool) -> str:
    """Return a bot's move as the game is to get it, or raise IllegalMove."""
    if is_strict:
        return spelling(move, offer.listed or ())
    if flaw := flaw_in_free_move(move):
        raise IllegalMove(flaw)
    return move
