"""The referee runs a game: it asks for the moves, charges the clocks, and makes the record."""

from collections import deque
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from arena.games import Game, HostedGame, IllegalMove, Outcome, SimultaneousState, State, steps
from arena.games.adapters.referee import RefereeGame
from arena.games.base import MAX_PLIES
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import forfeit
from arena.games.traits import traits_of
from arena.players.player import Player
from arena.records.games import RESIGNED, BotError, Fault, GameRecord
from arena.records.terms import Adjudication
from arena.referee import breaches
from arena.referee.adjudicator import adjudicator_for
from arena.referee.deal import GamePlan
from arena.referee.hosted import HostedPlay
from arena.referee.program import ProgramPlay
from arena.referee.stepwise import StepwiseGame, announce_move, endless_game, outcome_by_opinions

# Records share this empty mapping, so that a worker sends it to the runner only once.
_EMPTY: dict[int, Any] = {}


class Referee:
    """A referee plays games of one kind, one after another.

    A game of plain turns takes the loop here, which is written for speed. Any other kind is a
    `StepwiseGame`. The two loops must give equal records for a game that both can play. A hosted
    game brings its own loop, and is a `HostedPlay`.
    """

    def __init__(
        self, game: Game, sandboxed: bool = False, adjudicate: Adjudication | None = None
    ) -> None:
        self.game = game
        self._sandboxed = sandboxed
        self._adjudicate = adjudicate
        self._is_plain = traits_of(game).is_plain
        self._asks_for_opinions = hooks_of(game).asks_for_opinions
        self._seats = set(range(game.players))
        self._checked_outcomes: deque[Outcome] = deque(maxlen=6)  # The latest that were sound.
        self._state_kind: type | None = None  # The class of the latest game's state.

    def unplayed(self, plan: GamePlan, faults: Sequence[Fault]) -> GameRecord:
        """Return the record of a game that bots lost by failing to start."""
        outcome = forfeit(self.game, [fault.seat for fault in faults])
        return GameRecord(
            number=plan.number,
            seating=plan.seating,
            seeds=plan.seeds,
            setup=plan.setup,
            opening=0,
            moves=[],
            movers=[],
            seconds=[],
            scores=outcome.scores,
            ending=outcome.ending,
            faults=faults,
            infos={},
            logs={},
            dialects={},
            sandboxed=self._sandboxed,
        )

    def play(self, plan: GamePlan, players: Sequence[Player]) -> GameRecord:
        """Play one game between `players`, who are given by seat, and return its record.

        A bot's fault goes into the record. A mistake of the game's own is raised.
        """
        if self._is_plain:
            state = self.game.start(plan.setup)
            if type(state) is not self._state_kind:  # Only a state shows if moves are made at once.
                self._state_kind = type(state)
                self._is_plain = not isinstance(state, SimultaneousState)
            if self._is_plain:
                return self._play_plain(plan, players, state)
        if isinstance(self.game, RefereeGame):
            return ProgramPlay(self.game, plan, players, self._sandboxed).play()
        if isinstance(self.game, HostedGame):
            return HostedPlay(self.game, plan, players, self._sandboxed).play()
        return StepwiseGame(self.game, plan, players, self._adjudicate, self._sandboxed).play()

    def _play_plain(self, plan: GamePlan, players: Sequence[Player], state: State) -> GameRecord:
        """Play a game of plain turns from its first `state`. Every call here costs time."""
        game = self.game
        adjudicator = adjudicator_for(self._adjudicate, game, state) if self._adjudicate else None
        seats = self._seats
        has_secret_moves = game.secret_moves
        number, seating, seeds, setup, opening, _ = plan
        for seat, player in enumerate(players):
            if player.clock.runs_down:
                player.clock.reset()
            player.start(game, state, seat, seeds[seat], players)
        moves: list[str] = []
        movers: list[int] = []
        seconds: list[float] = []
        infos = {}
        fault = outcome = None

        for opening_move in chain(opening, repeat(None, MAX_PLIES)):
            if outcome := state.outcome:
                break
            if (seat := state.seat) not in seats:
                breaches.movers(game, state)
            if opening_move:
                move = state.play(opening_move)
                if not (move and isinstance(move, str)):
                    move = opening_move
                spent = 0.0
            else:
                player = players[seat]
                try:
                    (chosen, info), spent = player.choose()
                except BotError as error:
                    breaches.choices(game, state)
                    fault = Fault(seat, error.problem, len(moves))
                    break
                if chosen is None:
                    outcome = forfeit(game, [seat], RESIGNED)
                    break
                try:
                    if chosen in player.offered:
                        move = chosen
                        state.apply(move)
                    else:
                        move = state.play(chosen)
                        # Only text is another spelling. A user's `play` may return anything.
                        if move is not chosen and not (move and isinstance(move, str)):
                            move = chosen
                except Exception as error:
                    if not isinstance(error, IllegalMove):  # The move may be half made.
                        state = steps.position(game, setup, b"", moves)
                    reason = breaches.check_refusal(game, state, seat, chosen, error)
                    fault = Fault(seat, player.reject(chosen, reason), len(moves))
                    break
                if info:
                    infos[len(moves)] = info
                if player.clock.runs_down:
                    player.clock.charge(spent)
            moves.append(move)
            movers.append(seat)
            seconds.append(spent)
            if has_secret_moves:
                announce_move(game, players, seat, move, movers[-2:-1] == [seat])
            else:
                for player in players:
                    player.hear(seat, move)
            if (
                adjudicator
                and not (opening_move or state.outcome)
                and (outcome := adjudicator.judge(seat, info, len(moves)))
            ):
                break

        if fault:
            outcome = forfeit(game, [fault.seat])
        elif self._asks_for_opinions and state.outcome:
            outcome = outcome_by_opinions(game, state, players)
        elif not outcome:
            outcome = state.outcome
        if not outcome:
            raise endless_game(state)
        setup = game.setup_to_store(setup, state)
        # Most games end in one of a few outcomes, and those need the full check only once.
        is_checked = type(outcome) is Outcome and outcome in self._checked_outcomes
        if is_checked and type(setup) is str and " " not in "".join(moves):
            scores = outcome.scores
            points = None
        else:
            breaches.check_record(game, state, setup, moves)
            scores = tuple(map(float, outcome.scores))
            points = points_of(outcome)
            self._checked_outcomes.append(Outcome(scores, outcome.ending))
        for player in players:
            player.finish(outcome)
        # These are GameRecord's fields in order. Its own constructor is much slower.
        fields = (
            number, seating, seeds, setup, len(opening), moves, movers, seconds, scores,
            outcome.ending, (fault,) if fault else (), infos, _EMPTY, _EMPTY, self._sandboxed,
            points, (), None, (), None, (), (), (),
        )  # fmt: skip
        return tuple.__new__(GameRecord, fields)
