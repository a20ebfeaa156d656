"""The course of one game: whose turn it is, the clocks, and how it ends."""

from collections import deque
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from arena.games import Game, IllegalMove, Outcome, SimultaneousState, steps
from arena.games.base import MAX_PLIES
from arena.games.blame import Breach
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import forfeit
from arena.games.traits import traits_of
from arena.players.player import Player
from arena.records.games import RESIGNED, BotError, Fault, GameRecord
from arena.records.terms import Adjudication
from arena.referee import breaches
from arena.referee.adjudicator import Adjudicator
from arena.referee.deal import GamePlan
from arena.referee.stepwise import StepwiseGame, tell

_NONE: dict[int, Any] = {}  # Shared, so that it is sent to the runner only once.


class Referee:
    """Plain turns take a loop of their own here, for speed. All else is a `StepwiseGame`."""

    def __init__(
        self, game: Game, sandboxed: bool = False, adjudicate: Adjudication | None = None
    ) -> None:
        self._adjudicate = adjudicate
        self.game = game
        self._sandboxed = sandboxed
        self._is_plain = traits_of(game).is_plain
        self._seats = set(range(game.players))
        self._sound_outcomes: deque[Outcome] = deque(maxlen=6)
        self._state_kind: type | None = None

    def unplayed(self, plan: GamePlan, faults: Sequence[Fault]) -> GameRecord:
        """A game that bots lost by failing to start."""
        outcome = forfeit(self.game, [fault.seat for fault in faults])
        return GameRecord(*plan[:4], 0, [], [], [], *outcome, faults, {}, {}, {}, self._sandboxed)

    def play(self, plan: GamePlan, players: Sequence[Player]) -> GameRecord:
        """`players` are by seat."""
        game, seats, secret = self.game, self._seats, self.game.secret_moves
        number, seating, seeds, setup, opening, _ = plan
        if self._is_plain and type(state := game.start(setup)) is not self._state_kind:
            self._state_kind, self._is_plain = type(state), not isinstance(state, SimultaneousState)
        adjudicator = self._adjudicate and Adjudicator(self._adjudicate, game)
        if not self._is_plain:
            return (
                StepwiseGame(game, plan, players, adjudicator)
                .play()
                ._replace(sandboxed=self._sandboxed)
            )
        for seat, player in enumerate(players):
            player.start(game, state, seat, seeds[seat])
            player.table, player.left_ms, player.made = players, player.time.base_ms, 0
        moves: list[str] = []
        movers: list[int] = []
        seconds: list[float] = []
        infos = {}
        fault = outcome = None
        for given in chain(opening, repeat(None, MAX_PLIES)):
            if outcome := state.outcome:
                break
            if (seat := state.seat) not in seats:
                breaches.movers(game, state)
            if given:
                move, spent = state.play(given) or given, 0.0
            else:
                player = players[seat]
                try:
                    (chosen, info), spent = player.choose(player.left_ms)
                except BotError as error:
                    breaches.choices(game, state)
                    fault = Fault(seat, error.problem, len(moves))
                    break
                if chosen is None:
                    outcome = forfeit(game, [seat], RESIGNED)
                    break
                try:
                    if chosen in player.offered:
                        state.apply(move := chosen)
                    else:
                        move = state.play(chosen) or chosen
                except Exception as error:
                    if not isinstance(error, IllegalMove):  # The move may be half made.
                        state = steps.position(game, setup, b"", moves)
                    reason = breaches.check_refusal(game, state, seat, chosen, error)
                    fault = Fault(seat, player.reject(chosen, reason), len(moves))
                    break
                if info:
                    infos[len(moves)] = info
                if (time := player.time).increment_ms is not None:  # As `charge`, with a call less.
                    player.made = made = player.made + 1
                    player.left_ms = time.after(player.left_ms, spent, made)
            moves.append(move)
            movers.append(seat)
            seconds.append(spent)
            if secret:
                tell(game, players, seat, move, movers[-2:-1] == [seat])
            else:
                for player in players:
                    player.hear(seat, move)
            if (
                adjudicator
                and not (given or state.outcome)
                and (outcome := adjudicator.judge(seat, info, len(moves)))
            ):
                break
        if hooks_of(game).asks_for_opinions and not fault and state.outcome:
            outcome = hooks_of(game).outcome_from_opinions(
                state, [player.final_opinion() for player in players]
            )
        outcome = forfeit(game, [fault.seat]) if fault else outcome or state.outcome
        if not outcome:
            raise Breach(state, "apply", f"set no `outcome` within {MAX_PLIES:,} moves")
        setup, points = game.setup_to_store(setup, state), None
        is_known = type(outcome) is Outcome and outcome in self._sound_outcomes
        if is_known and type(setup) is str and " " not in "".join(moves):
            scores = outcome.scores
        else:
            breaches.check_record(game, state, setup, moves)
            scores, points = tuple(map(float, outcome.scores)), points_of(outcome)
            self._sound_outcomes.append(Outcome(scores, outcome.ending))
        for player in players:
            player.finish(outcome)
        record = (
            number, seating, seeds, setup, len(opening), moves, movers, seconds, scores,
            outcome.ending, (fault,) if fault else (), infos, _NONE, _NONE, self._sandboxed,
            points, (),
        )  # fmt: skip
        return tuple.__new__(GameRecord, record)
