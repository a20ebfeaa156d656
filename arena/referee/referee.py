"""The course of one game: whose turn it is, the clocks, and how it ends."""

from array import array
from collections.abc import Sequence
from itertools import chain, repeat

from arena.games import Game, IllegalMove, Outcome, State
from arena.games.base import MAX_PLIES
from arena.games.blame import Breach
from arena.players.player import Player
from arena.protocol import SECRET_MOVE
from arena.records.games import FAULT_ENDING, BotError, Fault, GameRecord
from arena.referee import breaches
from arena.referee.deal import GamePlan

RESIGNED = "resignation"


class Referee:
    def __init__(self, game: Game, sandboxed: bool = False) -> None:
        self.game = game
        self._sandboxed = sandboxed

    def unplayed(self, plan: GamePlan, fault: Fault) -> GameRecord:
        """A game that a bot lost by failing to start."""
        outcome = forfeit(fault.seat, self.game.players)
        return GameRecord(*plan[:-1], 0, [], [], [], *outcome, fault, {}, {}, {}, self._sandboxed)

    def play(self, plan: GamePlan, players: Sequence[Player]) -> GameRecord:
        """`players` are by seat."""
        game, secret = self.game, self.game.secret_moves
        number, seating, seeds, setup, opening = plan
        state = game.start(setup)
        seats = set(range(len(players)))
        left_ms: list[float] = []
        for seat, player in enumerate(players):
            player.start(game, state, seat, seeds[seat])
            left_ms.append(player.time.base_ms)
        moves: list[str] = []
        movers: list[int] = []
        seconds: list[float] = []
        infos = {}
        fault = outcome = None
        for given in chain(opening, repeat(None, MAX_PLIES)):
            if outcome := state.outcome:
                break
            if (seat := state.seat) not in seats:
                breaches.legal_moves(game, state)
            if given:
                move, spent = state.play(given) or given, 0.0
            else:
                player = players[seat]
                try:
                    (chosen, info), spent = player.choose(left_ms[seat])
                except BotError as error:
                    breaches.legal_moves(game, state)
                    fault = Fault(seat, error.problem)
                    break
                if chosen is None:
                    outcome = forfeit(seat, len(players), RESIGNED)
                    break
                try:
                    move = state.play(chosen) or chosen
                except Exception as error:
                    refused = isinstance(error, IllegalMove)
                    state = (
                        state if refused else self._position(setup, moves)
                    )  # It may be half made.
                    breaches.check_refusal(game, state, chosen, error)
                    reason = str(error) if refused else "it is not one of the legal moves"
                    fault = Fault(seat, player.reject(chosen, reason))
                    break
                if info:
                    infos[len(moves)] = info
                if (increment := player.time.increment_ms) is not None:
                    # Rounded as a record keeps it, so that a transcript shows the same clocks.
                    charged_ms = 1000 * array("f", [spent])[0]
                    left_ms[seat] = max(0, left_ms[seat] - charged_ms) + increment
            moves.append(move)
            movers.append(seat)
            seconds.append(spent)
            for player in players:
                if not secret or player.seat == seat:
                    player.hear(seat, move)
                elif not (game._hides_move_count and movers[-2:-1] == [seat]):
                    player.hear(seat, SECRET_MOVE)
        outcome = forfeit(fault.seat, len(players)) if fault else outcome or state.outcome
        if not outcome:
            raise Breach(state, "apply", f"set no `outcome` within {MAX_PLIES:,} moves")
        breaches.check_record(game, state, setup := game.setup_to_store(setup, state), moves)
        for player in players:
            player.finish(outcome)
        played = setup, len(opening), moves, movers, seconds
        ended = tuple(map(float, outcome.scores)), outcome.ending, fault, infos
        return GameRecord._make((number, seating, seeds, *played, *ended, {}, {}, self._sandboxed))

    def _position(self, setup: str, moves: Sequence[str]) -> State:
        state = self.game.start(setup)
        for move in moves:
            state.play(move)
        return state


def forfeit(loser: int, players: int, ending: str = FAULT_ENDING) -> Outcome:
    shares = tuple(0.0 if seat == loser else 1 / (players - 1) for seat in range(players))
    return Outcome(shares, ending)
