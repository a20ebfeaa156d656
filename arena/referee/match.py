"""The course of one game: who is told what, and how it ends."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arena import protocol
from arena.games import Game, IllegalMove, Outcome, State
from arena.records.played import FAULT_ENDING, BotError, Problem
from arena.records.terms import TimeControl
from arena.referee.deal import Deal
from arena.text import shorten

MAX_PLIES = 100_000
_MAX_MICROSECONDS = 2**32 - 1  # What a record can hold: 71 minutes.


class Player(ABC):
    """Whatever sits in a seat: a bot, a person, or a stored game being played back."""

    def __init__(self, time: TimeControl) -> None:
        self.time = time
        self.go = protocol.go_line(*time) if time.increment_ms is None else None
        self.limit = time.base_ms / 1000
        self.skip: frozenset[str] = frozenset()
        self.spent = 0.0  # Seconds charged for the last answer.
        self.info = ""  # What it said about that answer.

    @abstractmethod
    def ask(self, prompt: str, limit: float) -> str:
        """Send `prompt` and return the move, or raise BotError."""

    @abstractmethod
    def finish(self, unsent: str) -> None:
        """Take the last lines of a game, which need no answer."""

    def dismiss(self, problem: Problem, prompt: str) -> Problem:
        """End a player that made a fault, and return the problem with all that is known."""
        return problem


class Match(NamedTuple):
    outcome: Outcome
    setup: str
    moves: list[str]
    movers: list[int]
    microseconds: list[int]
    infos: dict[int, str]
    fault_seat: int | None
    problem: Problem | None


_result_line = lru_cache(maxsize=256)(protocol.result_line)


class Referee:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._seats = range(game.players)
        self._game_lines = [
            protocol.game_line_parts(game.name, seat, game.players, game.rules)
            for seat in self._seats
        ]

    def play(
        self,
        deal: Deal,
        players: Sequence[Player],
        seeds: Sequence[int],
        state: State | None = None,
    ) -> Match:
        """Play one game. `state`, if given, is `game.start(deal.setup)`, for a caller to watch."""
        game, seats = self.game, self._seats
        state = state or game.start(deal.setup)
        unsent = [
            f"{before}{seed}{after}"
            for (before, after), seed in zip(self._game_lines, seeds, strict=True)
        ]
        clocks = [player.time.base_ms * 1000 for player in players]
        moves: list[str] = []
        movers: list[int] = []
        microseconds: list[int] = []
        infos = {}
        fault_seat = problem = None
        opening, secret = len(deal.opening), game.secret_moves
        for ply in range(MAX_PLIES + 1):
            if state.outcome:
                break
            seat = state.seat
            if ply < opening:
                move, spent = state.play(deal.opening[ply]), 0
            else:
                player = players[seat]
                go, limit = player.go, player.limit
                if not go:
                    go = protocol.go_line(clocks[seat] // 1000, player.time.increment_ms)
                    limit = clocks[seat] / 1e6
                if player.skip:
                    prompt = unsent[seat] + self._position_lines(state, player.skip) + go
                else:
                    view, legal = state.view_text(seat), state.legal_text()
                    prompt = f"{unsent[seat]}view {view}\nlegal{legal}\n{go}"
                unsent[seat] = ""
                try:
                    answer = player.ask(prompt, limit)
                    move = state.play(answer)
                except BotError as error:
                    fault_seat, problem = seat, error.problem
                    break
                except IllegalMove as error:
                    if answer in state.legal_moves():
                        raise RuntimeError(f"it refused its own legal move {answer}") from error
                    fault_seat, problem = seat, player.dismiss(_illegal(answer, str(error)), prompt)
                    break
                spent = round(player.spent * 1e6)
                if not player.go:
                    spent = min(spent, _MAX_MICROSECONDS)
                    clocks[seat] = max(0, clocks[seat] - spent)
                    clocks[seat] += (player.time.increment_ms or 0) * 1000
                if player.info:
                    infos[ply], player.info = player.info, ""
            moves.append(move)
            movers.append(seat)
            microseconds.append(spent)
            line = f"played {seat} {move}\n"
            for other in seats:
                unsent[other] += (
                    f"played {seat} {protocol.SECRET_MOVE}\n" if secret and other != seat else line
                )
        outcome = state.outcome if fault_seat is None else forfeit(fault_seat, game.players)
        if not outcome:
            raise RuntimeError(f"it did not end within {MAX_PLIES:,} moves")
        result = _result_line(tuple(outcome.scores))
        for seat in seats:
            players[seat].finish(unsent[seat] + result)
        setup = game.setup_to_store(deal.setup, state)
        return Match(outcome, setup, moves, movers, microseconds, infos, fault_seat, problem)

    def _position_lines(self, state: State, skip: frozenset[str]) -> str:
        sends_view = self.game.hidden or "view" not in skip
        view = f"view {state.view_text(state.seat)}\n" if sends_view else ""
        return view if "legal" in skip else f"{view}legal{state.legal_text()}\n"


def forfeit(offender: int, players: int) -> Outcome:
    shares = tuple(0.0 if seat == offender else 1 / (players - 1) for seat in range(players))
    return Outcome(shares, FAULT_ENDING)


def _illegal(answer: str, reason: str) -> Problem:
    if not answer:
        quote = "`move` came with no move after it"
    elif len(answer.split()) > 1:
        quote = f"{shorten(answer, 60)!r}: a move is one word"
    else:
        quote = f"{shorten(answer, 60)!r}: {reason}"
    line = shorten(f"move {answer}".rstrip(), 200)
    hint = "Choose one of the moves in the `legal` line."
    return Problem("illegal", "sent a move that is not legal", quote, hint, answer=line)
