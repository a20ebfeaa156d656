"""The course of one game: whose turn it is, the clocks, and how it ends."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat

from arena.games import Game, IllegalMove, Outcome
from arena.games.base import MAX_PLIES
from arena.players.player import Player
from arena.protocol import SECRET_MOVE
from arena.records.games import FAULT_ENDING, BotError, Fault, GameRecord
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
            seat = state.seat
            if given:
                move, spent = state.play(given), 0.0
            else:
                player = players[seat]
                try:
                    (chosen, info), spent = player.choose(left_ms[seat])
                    if chosen is None:
                        outcome = forfeit(seat, len(players), RESIGNED)
                        break
                    move = state.play(chosen)
                except BotError as error:
                    fault = Fault(seat, error.problem)
                    break
                except IllegalMove as error:
                    if chosen in state.legal_moves():
                        raise RuntimeError(f"it refused its own legal move {chosen}") from error
                    fault = Fault(seat, player.reject(chosen or "", str(error)))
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
                player.hear(seat, SECRET_MOVE if secret and player.seat != seat else move)
        outcome = forfeit(fault.seat, len(players)) if fault else outcome or state.outcome
        if not outcome:
            raise RuntimeError(f"it did not end within {MAX_PLIES:,} moves")
        scores = _checked(tuple(outcome.scores), len(players))
        for player in players:
            player.finish(outcome)
        played = game.setup_to_store(setup, state), len(opening), moves, movers, seconds
        ended = scores, outcome.ending, fault, infos
        return GameRecord._make((number, seating, seeds, *played, *ended, {}, {}, self._sandboxed))


def forfeit(loser: int, players: int, ending: str = FAULT_ENDING) -> Outcome:
    shares = tuple(0.0 if seat == loser else 1 / (players - 1) for seat in range(players))
    return Outcome(shares, ending)


@lru_cache(maxsize=1024)
def _checked(scores: tuple[float, ...], players: int) -> tuple[float, ...]:
    if len(scores) != players or min(scores) < 0 or not abs(sum(scores) - 1) < 1e-6:
        raise ValueError(f"its scores {scores} are not {players} shares that sum to 1")
    return tuple(map(float, scores))
