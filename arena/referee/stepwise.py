"""Refereeing any kind of game: simultaneous or free-form moves, chance, teams and stand-ins."""

from collections.abc import Sequence
from math import nan
from random import Random

from arena.games import Game, IllegalMove, Outcome, SimultaneousState, State, steps
from arena.games.base import MAX_PLIES, spelling
from arena.games.blame import Breach
from arena.games.chance import dice_of
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import forfeit, settle
from arena.games.traits import traits_of
from arena.players.player import Player
from arena.protocol import SECRET_MOVE, flaw_in_free_move
from arena.records.games import RESIGNED, BotError, Fault, GameRecord, Problem
from arena.referee import breaches
from arena.referee.adjudicator import Adjudicator
from arena.referee.deal import GamePlan


def tell(game: Game, players: Sequence[Player], seat: int, move: str, is_again: bool) -> None:
    """`is_again` is whether this seat made the move before too."""
    for player in players:
        if not game.secret_moves or player.seat == seat:
            player.hear(seat, move)
        elif not (hooks_of(game).hides_move_count and is_again):
            player.hear(seat, SECRET_MOVE)


class StepwiseGame:
    def __init__(
        self, game: Game, plan: GamePlan, players: Sequence[Player], adjudicator: Adjudicator | None
    ) -> None:
        self._adjudicator = adjudicator
        self._game, self._plan, self._players = game, plan, players
        self._traits = traits_of(game)
        self._state = steps.start(game, plan.setup, plan.luck)
        self._sent: list[str] = []  # The moves as they were chosen. The game may change them.
        self._moves: list[str] = []
        self._movers: list[int] = []
        self._seconds: list[float] = []
        self._infos: dict[int, str] = {}
        self._chance: list[tuple[int, str]] = []
        self._faults: dict[int, Fault] = {}
        self._stand_ins: dict[int, Random] = {}

    def play(self) -> GameRecord:
        game, plan = self._game, self._plan
        for seat, player in enumerate(self._players):
            player.start(game, self._state, seat, plan.seeds[seat])
            player.table, player.left_ms, player.made = self._players, player.time.base_ms, 0
        cut_short = None
        while not (cut_short or self._tell_chance().outcome):
            if len(self._moves) >= MAX_PLIES + len(plan.opening):
                raise Breach(self._state, "apply", f"set no `outcome` within {MAX_PLIES:,} moves")
            cut_short = self._step()
        setup = game.setup_to_store(plan.setup, self._state)
        breaches.check_record(game, self._state, setup, self._moves)
        outcome = cut_short or self._state.outcome
        assert outcome
        outcome = cut_short or settle(game, outcome, self._faults)
        for player in self._players:
            player.finish(outcome)
        faults = sorted(self._faults.values(), key=lambda fault: (fault.ply, fault.seat))
        return GameRecord(
            *plan[:3], setup, len(plan.opening), self._moves, self._movers, self._seconds,
            tuple(map(float, outcome.scores)), outcome.ending, faults,
            self._infos, {}, {}, False, points_of(outcome), self._chance,
        )  # fmt: skip

    def _tell_chance(self) -> State:
        dice = dice_of(self._state) if self._traits.has_chance else None
        for value in dice.rolled[len(self._chance) :] if dice else ():
            self._chance.append((len(self._moves), value))
            for player in self._players:
                player.hear_chance(value)
        return self._state

    def _step(self) -> Outcome | None:
        """Returns an outcome if the game is cut short."""
        game, seats = self._game, breaches.movers(self._game, self._state)
        if opening := self._plan.opening[len(self._moves) :]:
            moves = dict(zip(seats, opening, strict=False))
            self._record(moves, steps.play(self._state, moves), dict.fromkeys(seats, ("", 0.0)))
            return None
        chosen, notes, resigned = {}, {}, []
        for seat in seats:
            if seat not in self._faults:
                try:
                    (move, info), spent = self._players[seat].choose(self._players[seat].left_ms)
                except BotError as error:
                    self._blame(seat, error.problem)
                    continue
                if move is None:
                    resigned.append(seat)
                else:
                    chosen[seat], notes[seat] = move, (info, spent)
        if resigned and not self._faults:
            return forfeit(game, resigned, RESIGNED)
        self._screen(chosen)
        while chosen or self._traits.plays_on:
            moves = {
                seat: chosen[seat] if seat in chosen else self._stand_in(seat) for seat in seats
            }
            if (played := self._attempt(moves, chosen)) is None:
                continue
            if self._faults and not self._traits.plays_on:
                break
            self._record(moves, played, {seat: notes[seat] for seat in chosen})
            return self._adjudicate(seats)
        return forfeit(game, self._faults)

    def _adjudicate(self, seats: list[int]) -> Outcome | None:
        if not self._adjudicator or self._state.outcome:
            return None
        plies, outcome = len(self._moves), None
        for ply, seat in enumerate(seats, plies - len(seats)):
            outcome = self._adjudicator.judge(seat, self._infos.get(ply, ""), plies)
        return outcome and settle(self._game, outcome, self._faults)

    def _stand_in(self, seat: int) -> str:
        if seat not in self._stand_ins:
            self._stand_ins[seat] = Random(f"stand-in {self._plan.seeds[seat]}")
        return breaches.random_move(self._game, self._state, seat, self._stand_ins[seat])

    def _blame(self, seat: int, problem: Problem) -> None:
        breaches.choices(self._game, self._state)
        self._faults[seat] = Fault(seat, problem, len(self._moves))

    def _refuse(self, chosen: dict[int, str], seat: int, reason: str) -> None:
        self._blame(seat, self._players[seat].reject(chosen.pop(seat), reason))

    def _screen(self, chosen: dict[int, str]) -> None:
        """Take out the moves that can be refused before the step is tried."""
        game, state = self._game, self._state
        for seat, move in list(chosen.items()):
            if not self._traits.lists_moves:
                if flaw := flaw_in_free_move(move):
                    self._refuse(chosen, seat, flaw)
            elif isinstance(state, SimultaneousState):
                try:
                    chosen[seat] = spelling(move, steps.legal_moves(state, seat))
                except IllegalMove as error:
                    self._refuse(
                        chosen, seat, breaches.check_refusal(game, state, seat, move, error)
                    )

    def _position(self) -> State:
        return steps.position(self._game, self._plan.setup, self._plan.luck, self._sent)

    def _attempt(self, moves: dict[int, str], chosen: dict[int, str]) -> dict[int, str] | None:
        """Play a step, or else take what the game refuses out of `chosen`."""
        game, lists_moves = self._game, self._traits.lists_moves
        if not chosen or (lists_moves and isinstance(self._state, SimultaneousState)):
            return breaches.play_own_moves(game, self._state, moves)
        try:
            return steps.play(self._state, moves)
        except Exception as error:
            if not (lists_moves or isinstance(error, IllegalMove)):
                raise
            self._state = self._position()  # The step may be half made.
            for player in self._players:
                player.state = self._state
            if lists_moves:
                ((seat, move),) = moves.items()
                reasons = {seat: breaches.check_refusal(game, self._state, seat, move, error)}
            else:
                reasons = self._judge_apart(chosen) if len(moves) > 1 else {min(moves): str(error)}
            if not reasons:
                raise Breach(
                    self._state, "play", f"refused moves that it takes one at a time: {error}"
                ) from None
        for seat, reason in reasons.items():
            self._refuse(chosen, seat, reason)
        return None

    def _judge_apart(self, chosen: dict[int, str]) -> dict[int, str]:
        """Why each free-form move is illegal, when the other seats' are the game's own."""
        harmless = {
            seat: moves[0] for seat, moves in breaches.choices(self._game, self._state).items()
        }
        breaches.play_own_moves(self._game, self._position(), harmless)
        reasons = {}
        for seat, move in chosen.items():
            try:
                steps.play(self._position(), harmless | {seat: move})
            except IllegalMove as error:
                reasons[seat] = str(error)
        return reasons

    def _record(
        self, sent: dict[int, str], played: dict[int, str], notes: dict[int, tuple[str, float]]
    ) -> None:
        """`notes` have the `info` and the time of each move that no stand-in made."""
        for seat, move in played.items():
            info, spent = notes.get(seat, ("", nan))
            if info:
                self._infos[len(self._moves)] = info
            if seat in notes and len(self._moves) >= len(self._plan.opening):
                self._players[seat].charge(spent)
            is_again = len(played) == 1 and self._movers[-1:] == [seat]
            tell(self._game, self._players, seat, move, is_again)
            self._sent.append(sent[seat])
            self._moves.append(move)
            self._movers.append(seat)
            self._seconds.append(spent)
