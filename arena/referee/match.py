"""The course of one game: who is told what, and how it ends."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from arena import protocol
from arena.games import Game, IllegalMove, Outcome, State
from arena.records.played import FAULT_ENDING, BotError, Problem
from arena.referee.clocks import Clocks
from arena.referee.deal import Deal
from arena.referee.seat import Player
from arena.text import shorten

MAX_PLIES = 100_000


class Match(NamedTuple):
    outcome: Outcome
    setup: str
    moves: list[str]
    movers: list[int]
    seconds: list[float]
    infos: dict[int, str]
    fault_seat: int | None
    problem: Problem | None


_result_line = lru_cache(maxsize=256)(protocol.result_line)


class Referee:
    def __init__(self, game: Game) -> None:
        self.game = game
        seats = range(game.players)
        self._played = [f"played {seat} " for seat in seats]
        self._game_lines = [
            protocol.game_line_parts(game.name, seat, game.players, game.rules) for seat in seats
        ]

    def play(
        self,
        deal: Deal,
        players: Sequence[Player],
        seeds: Sequence[int],
        state: State | None = None,
    ) -> Match:
        """Play one game. `state`, if given, is `game.start(deal.setup)`, for a caller to watch."""
        game, played = self.game, self._played
        state = state or game.start(deal.setup)
        plain = not game.secret_moves  # Whether every prompt can take the short way below.
        for seat, player in enumerate(players):
            before, after = self._game_lines[seat]
            player.begin(f"{before}{seeds[seat]}{after}")
            if player.skip or player.time.increment_ms is not None:
                plain = False
        story = ""  # All `played` lines so far, and how much of it each seat has been sent.
        told = [0] * len(players)
        moves: list[str] = []
        movers: list[int] = []
        times: list[float] = []
        infos = {}
        fault_seat = problem = None
        for move in deal.opening:
            movers.append(state.seat)
            moves.append(state.play(move))
            times.append(0.0)
            story += f"{played[movers[-1]]}{move}\n"
        clocks = None if plain else Clocks([player.time for player in players])
        for _ in repeat(None, MAX_PLIES):
            if state.outcome:
                break
            seat = state.seat
            player = players[seat]
            ask = player.ask
            if clocks is None:
                prompt = (
                    f"{story[told[seat] :]}view {state.view_text(seat)}\n"
                    f"legal{state.legal_text()}\n{player.go}"
                )
                limit = player.limit
            else:
                go, limit = clocks.allowance(seat)
                prompt = self._news(story[told[seat] :], seat) + self._position(state, player) + go
            told[seat] = len(story)
            try:
                answer, spent, info = ask(prompt, limit)
                move = state.play(answer)
            except BotError as error:
                fault_seat, problem = seat, player.dismiss(error.problem, prompt)
                break
            except IllegalMove as error:
                if answer in state.legal_moves():
                    raise RuntimeError(f"it refused its own legal move {answer}") from error
                problem = _illegal(player.quotable(answer), player.quotable(str(error)))
                fault_seat, problem = seat, player.dismiss(problem, prompt)
                break
            if clocks:
                clocks.charge(seat, spent)
            if info:
                infos[len(moves)] = info
            moves.append(move)
            movers.append(seat)
            times.append(spent)
            story += f"{played[seat]}{move}\n"
        outcome = state.outcome if fault_seat is None else forfeit(fault_seat, game.players)
        if not outcome:
            raise RuntimeError(f"it did not end within {MAX_PLIES:,} moves")
        result = _result_line(tuple(outcome.scores))
        for seat, player in enumerate(players):
            news = story[told[seat] :]
            player.tell((news if plain else self._news(news, seat)) + result)
        setup = game.setup_to_store(deal.setup, state)
        return Match(outcome, setup, moves, movers, times, infos, fault_seat, problem)

    def _news(self, lines: str, seat: int) -> str:
        if not self.game.secret_moves:
            return lines
        return re.sub(rf"(?m)^(played (?!{seat} )\d+) .*", rf"\1 {protocol.SECRET_MOVE}", lines)

    def _position(self, state: State, player: Player) -> str:
        sends_view = self.game.hidden or "view" not in player.skip
        view = f"view {state.view_text(state.seat)}\n" if sends_view else ""
        return view if "legal" in player.skip else f"{view}legal{state.legal_text()}\n"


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
