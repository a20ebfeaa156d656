"""This loop referees any game, with simultaneous or free-form moves, chance, teams or stand-ins."""

from collections.abc import Sequence
from math import nan
from operator import attrgetter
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
from arena.records.terms import Adjudication
from arena.referee import breaches
from arena.referee.adjudicator import adjudicator_for
from arena.referee.deal import GamePlan
from arena.referee.together import ask_together, seats_with_network


def announce_move(
    game: Game, players: Sequence[Player], seat: int, move: str, moved_again: bool
) -> None:
    """Tell each player as much of a move as the game lets it know.

    `moved_again` is true if `seat` also made the move before this one.
    """
    for player in players:
        if not game.secret_moves or player.seat == seat:
            player.hear(seat, move)
        elif not (moved_again and hooks_of(game).hides_move_count):
            player.hear(seat, SECRET_MOVE)


def outcome_by_opinions(game: Game, state: State, players: Sequence[Player]) -> Outcome | None:
    """Ask the players what they think of the last position, and return the outcome to count."""
    opinions = [player.final_opinion() for player in players]
    return hooks_of(game).outcome_from_opinions(state, opinions)


def endless_game(state: State) -> Breach:
    """Return the error to raise for a game that has run past the limit on moves."""
    return Breach(state, "apply", f"set no `outcome` within {MAX_PLIES:,} moves")


class StepwiseGame:
    """A stepwise game is one game in progress. In each step, one or several seats move."""

    def __init__(
        self,
        game: Game,
        plan: GamePlan,
        players: Sequence[Player],
        adjudicate: Adjudication | None,
        sandboxed: bool = False,
    ) -> None:
        self._game = game
        self._plan = plan
        self._players = players
        self._with_network = seats_with_network(players)
        self._sandboxed = sandboxed
        self._traits = traits_of(game)
        self._state = steps.start(game, plan.setup, plan.luck)
        self._adjudicator = adjudicator_for(adjudicate, game, self._state) if adjudicate else None
        self._sent: list[str] = []  # The moves as they were given to the game.
        self._moves: list[str] = []  # The moves as the game gave them back.
        self._movers: list[int] = []
        self._seconds: list[float] = []
        self._infos: dict[int, str] = {}  # The players' remarks, by ply.
        self._chance: list[tuple[int, str]] = []  # Each chance event's ply and value.
        self._faults: dict[int, Fault] = {}  # The faults, by seat.
        self._stand_ins: dict[int, Random] = {}  # The source of each stand-in's moves, by seat.

    def play(self) -> GameRecord:
        """Play the game to its end, and return its record."""
        game, plan, players = self._game, self._plan, self._players
        for seat, player in enumerate(players):
            if player.clock.runs_down:
                player.clock.reset()
            player.start(game, self._state, seat, plan.seeds[seat], players)
        early_outcome = self._play_steps()
        outcome = early_outcome or self._state.outcome
        if not (early_outcome or self._faults) and hooks_of(game).asks_for_opinions:
            outcome = outcome_by_opinions(game, self._state, players)
        setup = game.setup_to_store(plan.setup, self._state)
        breaches.check_record(game, self._state, setup, self._moves)
        assert outcome
        if not early_outcome:
            outcome = settle(game, outcome, self._faults)
        for player in players:
            player.finish(outcome)
        return GameRecord(
            number=plan.number,
            seating=plan.seating,
            seeds=plan.seeds,
            setup=setup,
            opening=len(plan.opening),
            moves=self._moves,
            movers=self._movers,
            seconds=self._seconds,
            scores=tuple(map(float, outcome.scores)),
            ending=outcome.ending,
            faults=tuple(sorted(self._faults.values(), key=attrgetter("ply", "seat"))),
            infos=self._infos,
            logs={},
            dialects={},
            sandboxed=self._sandboxed,
            points=points_of(outcome),
            # The fingerprint hashes this value's text, so events must stay in a list.
            chance=self._chance or (),
        )

    def _play_steps(self) -> Outcome | None:
        """Play until the game is over. Return an outcome only if the referee cut it short."""
        has_chance = self._traits.has_chance
        most_moves = MAX_PLIES + len(self._plan.opening)
        while True:
            if has_chance:
                self._announce_chance()
            if self._state.outcome:
                return None
            if len(self._moves) >= most_moves:
                raise endless_game(self._state)
            if early_outcome := self._play_step():
                return early_outcome

    def _announce_chance(self) -> None:
        """Record the chance events since the last step, and tell the players of them."""
        if dice := dice_of(self._state):
            for value in dice.rolled[len(self._chance) :]:
                self._chance.append((len(self._moves), value))
                for player in self._players:
                    player.hear_chance(value)

    def _play_step(self) -> Outcome | None:
        """Play one step. Return an outcome if a resignation, fault or adjudication ends it all."""
        game = self._game
        seats = breaches.movers(game, self._state)
        if opening := self._plan.opening[len(self._moves) :]:
            moves = dict(zip(seats, opening, strict=False))
            self._record(moves, steps.play(self._state, moves), dict.fromkeys(seats, ("", 0.0)))
            return None
        chosen = {}
        notes = {}
        resigned = []
        asked = None
        if self._with_network:
            asked = ask_together(self._players, self._with_network & {*seats} - {*self._faults})
        for seat in seats:
            if seat in self._faults:
                continue
            try:
                if asked and seat in asked:
                    (move, info), spent = asked[seat].result()
                else:
                    (move, info), spent = self._players[seat].choose()
            except BotError as error:
                self._blame(seat, error.problem)
                continue
            if move is None:
                resigned.append(seat)
            else:
                chosen[seat] = move
                notes[seat] = (info, spent)
        if resigned and not self._faults:
            return forfeit(game, resigned, RESIGNED)
        self._screen(chosen)
        # Each failed attempt takes a move out of `chosen`, so this comes to an end.
        while chosen or self._traits.plays_on:
            moves = {
                seat: chosen[seat] if seat in chosen else self._stand_in_move(seat)
                for seat in seats
            }
            if (played := self._attempt(moves, chosen)) is None:
                continue
            if self._faults and not self._traits.plays_on:
                break
            self._record(moves, played, {seat: notes[seat] for seat in chosen})
            return self._adjudicate(seats)
        return forfeit(game, self._faults)

    def _adjudicate(self, seats: list[int]) -> Outcome | None:
        """Show the adjudicator the step that `seats` have just made, and return any verdict."""
        if not self._adjudicator or self._state.outcome:
            return None
        plies = len(self._moves)
        outcome = None
        for ply, seat in enumerate(seats, plies - len(seats)):
            outcome = self._adjudicator.judge(seat, self._infos.get(ply, ""), plies)
        return settle(self._game, outcome, self._faults) if outcome else None

    def _stand_in_move(self, seat: int) -> str:
        """Return a random move for a seat whose player is out of the game."""
        if seat not in self._stand_ins:
            self._stand_ins[seat] = Random(f"stand-in {self._plan.seeds[seat]}")
        return breaches.random_move(self._game, self._state, seat, self._stand_ins[seat])

    def _blame(self, seat: int, problem: Problem) -> None:
        """Record a seat's fault, after checking that the game itself gave it a sound position."""
        breaches.choices(self._game, self._state)
        self._faults[seat] = Fault(seat, problem, len(self._moves))

    def _refuse(self, chosen: dict[int, str], seat: int, reason: str) -> None:
        """Take a seat's illegal move out of `chosen`, and record its fault."""
        self._blame(seat, self._players[seat].reject(chosen.pop(seat), reason))

    def _screen(self, chosen: dict[int, str]) -> None:
        """Take out of `chosen` the moves that can be refused before the step is tried."""
        game, state = self._game, self._state
        for seat, move in list(chosen.items()):
            if not self._traits.lists_moves:
                if flaw := flaw_in_free_move(move):
                    self._refuse(chosen, seat, flaw)
            elif isinstance(state, SimultaneousState):
                try:
                    chosen[seat] = spelling(move, steps.legal_moves(state, seat))
                except IllegalMove as error:
                    reason = breaches.check_refusal(game, state, seat, move, error)
                    self._refuse(chosen, seat, reason)

    def _rebuilt_state(self) -> State:
        """Return a new state of the position before this step, by playing the game again."""
        return steps.position(self._game, self._plan.setup, self._plan.luck, self._sent)

    def _attempt(self, moves: dict[int, str], chosen: dict[int, str]) -> dict[int, str] | None:
        """Try a step, and return its `moves` as the game spells them.

        `chosen` holds those of them that players made. If the game refuses any, they are taken
        out of it as faults, the position stays as it was, and None is returned.
        """
        game = self._game
        lists_moves = self._traits.lists_moves
        if not chosen or (lists_moves and isinstance(self._state, SimultaneousState)):
            return breaches.play_own_moves(game, self._state, moves)  # All are known to be legal.
        try:
            return steps.play(self._state, moves)
        except Exception as error:
            if not (lists_moves or isinstance(error, IllegalMove)):
                raise
            self._state = self._rebuilt_state()  # The step may be half made.
            for player in self._players:
                player.replace_state(self._state)
            reasons = self._reasons_for_refusal(moves, chosen, error)
            if not reasons:
                raise Breach(
                    self._state, "play", f"refused moves that it takes one at a time: {error}"
                ) from None
        for seat, reason in reasons.items():
            self._refuse(chosen, seat, reason)
        return None

    def _reasons_for_refusal(
        self, moves: dict[int, str], chosen: dict[int, str], error: Exception
    ) -> dict[int, str]:
        """Find which moves made a step raise `error`, and return the reasons by seat."""
        if len(moves) > 1:
            return self._try_separately(chosen)
        ((seat, move),) = moves.items()
        if self._traits.lists_moves:
            return {seat: breaches.check_refusal(self._game, self._state, seat, move, error)}
        return {seat: str(error)}

    def _try_separately(self, chosen: dict[int, str]) -> dict[int, str]:
        """Try each free-form move beside moves of the game's own, and return why any is illegal."""
        choices = breaches.choices(self._game, self._state)
        harmless = {seat: moves[0] for seat, moves in choices.items()}
        breaches.play_own_moves(self._game, self._rebuilt_state(), harmless)
        reasons = {}
        for seat, move in chosen.items():
            try:
                steps.play(self._rebuilt_state(), harmless | {seat: move})
            except IllegalMove as error:
                reasons[seat] = str(error)
        return reasons

    def _record(
        self, sent: dict[int, str], played: dict[int, str], notes: dict[int, tuple[str, float]]
    ) -> None:
        """Add a step to the record, charge the clocks, and tell the players of it.

        `sent` and `played` hold its moves as the game took and spelt them. `notes` holds the
        remarks and the seconds of each move that no stand-in made.
        """
        for seat, move in played.items():
            info, spent = notes.get(seat, ("", nan))
            if info:
                self._infos[len(self._moves)] = info
            clock = self._players[seat].clock
            if clock.runs_down and seat in notes and len(self._moves) >= len(self._plan.opening):
                clock.charge(spent)
            moved_again = len(played) == 1 and self._movers[-1:] == [seat]
            announce_move(self._game, self._players, seat, move, moved_again)
            self._sent.append(sent[seat])
            self._moves.append(move)
            self._movers.append(seat)
            self._seconds.append(spent)
